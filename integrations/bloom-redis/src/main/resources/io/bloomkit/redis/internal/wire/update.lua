-- Puts or removes keys. KEYS are shards, or one shard and its journal. The further arguments:
--
--   3  the marker of the generation      5  the number of slots of a key
--   4  1 if any stamp will do            6  the keys' hashes if a journal is given, else ''
--   then, for each shard, its number of keys and the bit offsets of their slots
--
-- The reply has a character for each key. It is 1 or 0 for the answer, or says why nothing was done:
-- m if the shard is missing or not trusted, j if its journal must be given, s if it is sealed.
-- It defines no functions, because Redis would make and collect them anew in every call.
local argv, unpack = ARGV, unpack
local marker, width, hashes = argv[3], argv[5] + 0, argv[6]
local answers, answered = {}, 0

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

local at, goodHead = 7, marker .. sub(term, 1, 8)
for s = 1, hashes == '' and #KEYS or 1 do
  local shard, last = KEYS[s], at + argv[at] * width
  local head, refusal = call('GETRANGE', shard, '0', '15'), nil
  if head ~= goodHead then
    if sub(head, 1, 7) ~= sub(marker, 1, 7) or not (argv[4] == '1' or trusts(sub(head, 9))) then
      refusal = 'm'
    elseif sub(head, 1, 8) == marker or operation == 'remove' then
      goodHead = head
    elseif bit.bxor(string.byte(head, 8), string.byte(marker, 8)) == 2 then
      refusal = 's'
    elseif hashes == '' then
      refusal = 'j'
    elseif call('EXISTS', KEYS[2]) == 1 then
      -- If the journal is gone, its build will fail, and the put need not.
      call('APPEND', KEYS[2], hashes)
    end
  end

  if refusal then
    answered = answered + 1
    answers[answered] = string.rep(refusal, argv[at])

  elseif operation == 'remove' then
    for before = at, last - 1, width do
      local reads, lowerings, n, answer = {}, {}, 0, '1'
      for i = 1, width do
        reads[3 * i - 2], reads[3 * i - 1], reads[3 * i] = 'GET', 'u4', argv[before + i]
      end
      for i, counter in ipairs(call('BITFIELD_RO', shard, unpack(reads))) do
        if counter == 0 then
          answer = '0'
        elseif counter < 15 then
          -- A counter at 15 has lost count, and lowering it could hide a key.
          lowerings[n + 1], lowerings[n + 2], lowerings[n + 3], lowerings[n + 4] =
            'INCRBY', 'u4', argv[before + i], '-1'
          n = n + 4
        end
      end
      if answer == '1' then
        call('BITFIELD', shard, unpack(lowerings))
      end
      answered = answered + 1
      answers[answered] = answer
    end

  else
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
