-- The start of every script. ARGV[1] is the operation, and ARGV[2] the server's term (see Term.java):
-- its stamp, a high half that it trusts, and perhaps a run_id that it trusts.
local call, sub = redis.call, string.sub
local operation, term = ARGV[1], ARGV[2]

local function trusts(stamp)
  return sub(stamp, 5) == sub(term, 5, 8) or sub(stamp, 1, 4) == sub(term, 9, 12)
    or #term > 12 and sub(stamp, 1, 7) == sub(term, 13)
end

