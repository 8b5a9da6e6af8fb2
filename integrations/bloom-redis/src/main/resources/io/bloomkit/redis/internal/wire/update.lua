-- Puts or removes keys. KEYS are shards, or one shard and its journal. The further arguments:
--
--   3  the marker of the generation      5  the number of slots of a key
--   4  1 if any stamp will do            6  the keys' hashes if a journal is given, else ''
--   then, for each shard, its number of keys and the bit offsets of their slots
--
-- The reply has a character for each key. It is 1 or 0 for the answer, or says why nothing was done:
-- m if the shard is missing or not trusted, j if its journal must be given, s if it is sealed.
local argv, unpack = ARGV, unpack
local marker, width, hashes = argv[3], argv[5] + 0, argv[6]
local answers, answered = {}, 0

local function refusal(head)
  if sub(head, 1, 7) ~= sub(marker, 1, 7) or not (argv[4] == '1' or trusts(sub(head, 9))) then
    return 'm'
  elseif sub(head, 1, 8) == marker or operation == 'remove' then
    return nil
  elseif bit.bxor(string.byte(head, 8), string.byte(marker, 8)) == 2 then
    return 's'
  elseif hashes == '' then
    return 'j'
  elseif call('EXISTS', KEYS[2]) == 1 then
    -- If the journal is gone, its build will fail, and the put need not.
    call('APPEND', KEYS[2], hashes)
  end
end

local function remove(shard, before)
  local reads, writes, n = {}, {}, 0
  for i = 1, width do
    reads[3 * i - 2], reads[3 * i - 1], reads[3 * i] = 'GET', 'u4', argv[before + i]
  end
  for i, counter in ipairs(call('BITFIELD_RO', shard, unpack(reads))) do
    if counter == 0 then
      return '0'
    elseif counter < 15 then
      -- A counter at 15 has lost count, and lowering it could hide a key.
      writes[n + 1], writes[n + 2], writes[n + 3], writes[n + 4] = 'INCRBY', 'u4', argv[before + i], '-1'
      n = n + 4
    end
  end
  call('BITFIELD', shard, unpack(writes))
  return '1'
end

-- SET replies with the old bit, and INCRBY with the new count.
local verb, slotType, wasEmpty = 'SET', 'u1', 0
if operation == 'increment' then
  verb, slotType, wasEmpty = 'INCRBY', 'u4', 1
end
-- One short list of arguments serves group after group, which is faster than building a long one.
local group = width * math.ceil(48 / width)
local writes = {'OVERFLOW', 'SAT', verb, slotType, '', '1', verb, slotType, '', '1', verb, slotType, '', '1',
  verb, slotType, '', '1', verb, slotType, '', '1', verb, slotType, '', '1'}
local prepared = 6

local at, goodHead = 7, nil
for s = 1, hashes == '' and #KEYS or 1 do
  local shard, last = KEYS[s], at + argv[at] * width
  local head = call('GETRANGE', shard, '0', '15')
  local refused = head ~= goodHead and refusal(head)
  if refused or operation == 'remove' then
    for before = at, last - 1, width do
      answered = answered + 1
      answers[answered] = refused or remove(shard, before)
    end
  else
    goodHead = head
    for before = at, last - 1, group do
      local count = last - before < group and last - before or group
      while prepared < count do
        local n = 4 * prepared + 2
        writes[n + 1] = verb
        writes[n + 2] = slotType
        writes[n + 3] = ''
        writes[n + 4] = '1'
        prepared = prepared + 1
      end
      for i = 1, count do
        writes[4 * i + 1] = argv[before + i]
      end
      local slots = call('BITFIELD', shard, unpack(writes, 1, 4 * count + 2))
      for first = 1, count, width do
        local answer = '0'
        for i = first, first + width - 1 do
          if slots[i] == wasEmpty then
            answer = '1'
            break
          end
        end
        answered = answered + 1
        answers[answered] = answer
      end
    end
  end
  at = last + 1
end
return answered == 1 and answers[1] or table.concat(answers)
