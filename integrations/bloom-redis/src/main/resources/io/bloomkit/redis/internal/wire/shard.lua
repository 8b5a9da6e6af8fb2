-- Everything but puts and removes that is done to a shard or a journal, KEYS[1]. Both begin with a
-- marker and a stamp. ARGV[3] is the marker that the caller expects, and ARGV[4] is 1 if any stamp will
-- do. The reply is -1, and nothing is changed, if either does not fit. All of it is safe to repeat.
local key, marker, stamp = KEYS[1], ARGV[3], sub(term, 1, 8)
local head = call('GETRANGE', key, '0', '15')
local marked = sub(head, 1, 7) == sub(marker, 1, 7)

-- The journal's operations get its shard as KEYS[2], and that shard's marker as ARGV[5]. The last
-- byte of a shard's marker tells update.lua what to do with puts.
local PLAIN, JOURNALED, SEALED = 0, 1, 2
local function setShardState(state)
  if call('GETRANGE', KEYS[2], '0', '6') == sub(ARGV[5], 1, 7) then
    call('SETRANGE', KEYS[2], '7', string.char(bit.bxor(string.byte(ARGV[5], 8), state)))
  end
end

if operation == 'allocate' then
  call('SETRANGE', key, ARGV[5], '\0')
  return call('SETRANGE', key, '0', marker .. stamp)
elseif operation == 'refill' then
  -- An evicted shard comes back empty, with a stamp that nobody trusts. KEYS[2] is its journal.
  if head == '' then
    call('SETRANGE', key, ARGV[5], '\0')
    local state = call('EXISTS', KEYS[2]) == 1 and JOURNALED or PLAIN
    call('SETRANGE', key, '0', sub(marker, 1, 7) .. string.char(bit.bxor(string.byte(marker, 8), state)))
  end
  return 1
elseif operation == 'expire' then
  for _, each in ipairs(KEYS) do
    if call('GETRANGE', each, '0', '6') == sub(marker, 1, 7) then
      call('PEXPIREAT', each, ARGV[5])
    end
  end
  return 1
elseif operation == 'open-journal' then
  if not marked then
    call('SET', key, marker .. stamp)
  end
  setShardState(JOURNALED)
  return 1
elseif operation == 'close-journal' and (marked or head == '') then
  call('UNLINK', key)
  setShardState(PLAIN)
  return 1
elseif operation == 'promote' and call('EXISTS', KEYS[2]) == 1 then
  call('RENAME', KEYS[2], key)
  return 1
elseif not marked then
  return -1
elseif operation == 'delete' or operation == 'promote' then
  -- A promotion gets here when its new shard is lost. The old one must stop answering all the same.
  return call('UNLINK', key)
elseif operation == 'expiry' then
  return math.max(0, call('PEXPIRETIME', key))
elseif operation == 'stamp' then
  return call('SETRANGE', key, '8', stamp)
elseif not (ARGV[4] == '1' or trusts(sub(head, 9))) then
  return -1
elseif operation == 'read' then
  return call('GETRANGE', key, ARGV[5], ARGV[6])
elseif operation == 'write' then
  return call('SETRANGE', key, ARGV[5], ARGV[6])
elseif operation == 'count' then
  return call('BITCOUNT', key, '16', '-1')
elseif operation == 'seal-journal' then
  setShardState(SEALED)
elseif operation == 'unseal-journal' then
  setShardState(JOURNALED)
elseif operation ~= 'length' then
  return redis.error_reply('unknown operation')
end
return call('STRLEN', key)
