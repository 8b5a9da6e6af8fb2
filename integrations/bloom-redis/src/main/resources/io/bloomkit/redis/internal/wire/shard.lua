-- Everything that changes a shard. KEYS[1] is the shard, ARGV[1] the operation, ARGV[2] the server's
-- run and ARGV[3] the marker that the caller expects. The reply is -1, and the table is unchanged,
-- if the marker is not there or the run does not trust the stamp.
local shard, operation, run, marker = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local call, argv, sub = redis.call, ARGV, string.sub
local head = call('GETRANGE', shard, '0', '15')

local function trusts(stamp)
  return stamp == run or sub(stamp, 1, 7) == sub(run, 1, 7) or sub(stamp, 8) .. sub(run, 8) == '\1\1'
end

if operation == 'allocate' or operation == 'allocate-for-run' then
  call('SETRANGE', shard, argv[4], '\0')
  return call('SETRANGE', shard, '0', marker .. (operation == 'allocate' and run or sub(run, 1, 7)))
elseif operation == 'promote' and call('EXISTS', KEYS[2]) == 1 then
  call('RENAME', KEYS[2], shard)
  return 1
elseif sub(head, 1, 8) ~= marker then
  return -1
elseif operation == 'delete' or operation == 'promote' then
  -- A promotion gets here when its new shard is lost. The old one must stop answering all the same.
  return call('UNLINK', shard)
elseif operation == 'stamp' then
  return call('SETRANGE', shard, '8', run)
elseif not trusts(sub(head, 9)) then
  if operation == 'increment' then
    -- A guard's insert goes ahead without this shard, which must not answer if it moves back.
    call('SETRANGE', shard, '8', string.rep('\0', 8))
  end
  return -1
elseif operation == 'check' then
  return 1
elseif operation == 'read' then
  return call('GETRANGE', shard, argv[4], argv[5])
elseif operation == 'write' then
  return call('SETRANGE', shard, argv[4], argv[5])
elseif operation == 'count' then
  return call('BITCOUNT', shard, '16', '-1')
end

-- The rest take the number of slots of a key, then the bit offsets of all slots, key after key.
-- They reply with the number of keys for which the answer is true.
local width, tally = tonumber(argv[4]), 0

if operation == 'remove' then
  for first = 5, #argv, width do
    local reads, writes, n = {}, {}, 0
    for i = 0, width - 1 do
      reads[3 * i + 1], reads[3 * i + 2], reads[3 * i + 3] = 'GET', 'u4', argv[first + i]
    end
    local present = true
    for i, counter in ipairs(call('BITFIELD_RO', shard, unpack(reads))) do
      present = present and counter > 0
      -- A counter at 15 has lost count, and lowering it could hide a key.
      if counter < 15 then
        writes[n + 1], writes[n + 2], writes[n + 3], writes[n + 4] = 'INCRBY', 'u4', argv[first + i - 1], '-1'
        n = n + 4
      end
    end
    if present then
      call('BITFIELD', shard, unpack(writes))
      tally = tally + 1
    end
  end
  return tally
end

-- SET replies with the old bit, and INCRBY with the new count.
local verb, slotType, wasEmpty = 'SET', 'u1', 0
if operation == 'increment' then
  verb, slotType, wasEmpty = 'INCRBY', 'u4', 1
end
-- One short list of arguments serves group after group, which is faster than building a long one.
local last = #argv
local group = math.min(last - 4, width * math.ceil(48 / width))
local writes = {'OVERFLOW', 'SAT'}
for i = 3, 4 * group, 4 do
  writes[i] = verb
  writes[i + 1] = slotType
  writes[i + 2] = ''
  writes[i + 3] = '1'
end
for before = 4, last - 1, group do
  local count = math.min(group, last - before)
  for i = 1, count do
    writes[4 * i + 1] = argv[before + i]
  end
  local slots = call('BITFIELD', shard, unpack(writes, 1, 4 * count + 2))
  for first = 1, count, width do
    for i = first, first + width - 1 do
      if slots[i] == wasEmpty then
        tally = tally + 1
        break
      end
    end
  end
end
return tally
