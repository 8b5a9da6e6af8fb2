-- Everything that reads or changes a filter's catalog entry, the hash KEYS[1]. ARGV[3] is the type that
-- the caller expects, or '' for any. The reply says whether the operation took effect, and gives the
-- entry as it is afterwards. All of it is safe to repeat.
--
-- A generation moves through the entry's fields like this:
--
--           begin          commit            a later commit, drop,              tidied
--   (none) ------> next ----------> serving ------------------------> previous --------> (gone)
--                   |                        suspend, or a new term                        ^
--                   |                                                                      |
--                   +-----------------------------------> abandoned -----------------------+
--                     abort, drop, suspend, a new term,                    tidied
--                     or its lease runs out
--
-- Only a guard is suspended, or reacts to a new term here. A filter's shards do that by their stamps.
-- A full server lets a script go on once it has deleted something, so what frees memory starts with HDEL.
local key, expectedType = KEYS[1], ARGV[3]
local FORMAT = '1'
local FIELDS = {'format', 'type', 'serving', 'previous', 'next', 'accepting', 'abandoned', 'epoch',
  'stale', 'suspended', 'lease', 'run', 'stale-at-begin', 'cursor'}
local time = call('TIME')
local now, micros = time[1] * 1000 + math.floor(time[2] / 1000), time[1] .. string.format('%06d', time[2])

local entry = {}
for i, value in ipairs(call('HMGET', key, unpack(FIELDS))) do
  entry[FIELDS[i]] = value
end

local function set(fields)
  local list = {}
  for field, value in pairs(fields) do
    entry[field], list[#list + 1], list[#list + 2] = value, field, value
  end
  call('HSET', key, unpack(list))
end

local function delete(...)
  for _, field in ipairs({...}) do
    entry[field] = false
  end
  call('HDEL', key, ...)
end

local function decimal(number) return string.format('%d', number) end

local function reply(done)
  local result = {done and 1 or 0, now}
  for i = 1, 10 do
    result[i + 2] = entry[FIELDS[i]]
  end
  return result
end

local function startEpoch()
  set {epoch = micros, run = sub(term, 1, 8)}
end

local function establish()
  if not entry.format then
    set {format = FORMAT, type = expectedType}
  end
  if sub(expectedType, 1, 6) == 'guard:' and not entry.epoch then
    startEpoch()
  end
end

local function abandon()
  local generation = entry.next
  if generation then
    delete('next', 'lease', 'accepting', 'stale-at-begin')
    set {abandoned = generation}
  end
end

local function retire()
  local serving = entry.serving
  delete('serving', 'stale')
  abandon()
  if serving then
    -- In the middle of a switch, some of its shards are not yet live. The others go as strays.
    set {[entry.previous and 'abandoned' or 'previous'] = serving}
  end
end

local function removeIfEmpty()
  if not (entry.serving or entry.previous or entry.next or entry.abandoned or entry.epoch) then
    call('UNLINK', key)
    entry.format, entry.type = false, false
  end
end

-- A guard's pending inserts are fields too. The value is a deadline, then ':' and a count unless that is 1.
local function pending(value)
  local deadline, count = string.match(value or '0', '^(%d+):?(%d*)$')
  return tonumber(deadline) >= now and (tonumber(count) or 1) or 0, tonumber(deadline)
end

local function addEnded(hash, millis)
  local before, deadline = pending(call('HGET', key, 'insert:' .. hash))
  call('HSET', key, 'insert:' .. hash,
    decimal(math.max(deadline, now + millis)) .. ':' .. math.min(15, before + 1))
end

-- Looks at a few more inserts than the caller adds, so that expired ones cannot pile up.
local function sweep(count)
  local page = call('HSCAN', key, entry.cursor or '0', 'MATCH', 'insert:*', 'COUNT', count)
  for i = 1, #page[2], 2 do
    if pending(page[2][i + 1]) == 0 then
      call('HDEL', key, page[2][i])
    end
  end
  if page[1] ~= (entry.cursor or '0') then
    delete('cursor')
    set {cursor = page[1]}
  end
end

if entry.format and (entry.format ~= FORMAT or (expectedType ~= '' and entry.type ~= expectedType)) then
  return reply(false)
end
if entry.lease and tonumber(entry.lease) < now then
  abandon()
end
-- A guard's entry from another term may have forgotten inserts and rebuilds, so it starts afresh.
if entry.epoch and not trusts(entry.run) then
  retire()
  startEpoch()
end

if operation == 'read' then
  return reply(true)

elseif operation == 'begin' or operation == 'begin-first' then
  if entry.next or entry.previous or entry.abandoned or (operation == 'begin-first' and entry.serving) then
    return reply(entry.next == ARGV[4])
  end
  establish()
  set {next = ARGV[4], lease = decimal(now + ARGV[5]), ['stale-at-begin'] = entry.stale or nil}

elseif operation == 'drop' or operation == 'suspend' then
  if entry.previous then
    return reply(false)
  end
  retire()
  if operation == 'drop' then
    delete('epoch', 'suspended')
    removeIfEmpty()
  else
    establish()
    set {suspended = ARGV[4] .. ':' .. micros}
  end

elseif operation == 'tidied' then
  if (entry.serving or '') == ARGV[4] and entry.previous == ARGV[5] then
    delete('previous')
  end
  if entry.abandoned == ARGV[6] then
    delete('abandoned')
  end
  removeIfEmpty()

elseif operation == 'add-stale' then
  if entry.serving or entry.next then
    set {stale = decimal((entry.stale or 0) + ARGV[4])}
  end

elseif operation == 'sweep' then
  sweep(200)

-- These three take a time to live, then the ids of running inserts. An id begins with its key's hash.
elseif operation == 'register' or operation == 'prolong' or operation == 'end' then
  local millis, allKnown = tonumber(ARGV[4]), true
  if operation == 'register' then
    establish()
  end
  for i = 5, #ARGV do
    local field = 'insert:' .. ARGV[i]
    if operation ~= 'register' and pending(call('HGET', key, field)) == 0 then
      allKnown = false
    elseif operation ~= 'end' or (millis > 0 and entry.accepting) then
      -- A rebuild that is reading the inserts could miss one that moved to another field.
      call('HSET', key, field, decimal(now + millis))
    else
      call('HDEL', key, field)
      if millis > 0 then
        addEnded(sub(ARGV[i], 1, 16), millis)
      end
    end
  end
  if operation == 'end' then
    sweep(4 * (#ARGV - 4))
  end
  return reply(allKnown)

-- This takes a time to live, then the hash of each insert that has ended.
elseif operation == 'register-ended' then
  establish()
  for i = 5, #ARGV do
    addEnded(ARGV[i], ARGV[4])
  end

-- The rest belong to the client that is building the next generation.
elseif entry.next ~= ARGV[4] then
  return reply(operation == 'commit' and entry.serving == ARGV[4])

elseif operation == 'renew' then
  delete('lease')
  set {lease = decimal(now + ARGV[5])}

elseif operation == 'accept' then
  set {accepting = '1'}

elseif operation == 'commit' then
  local stale = entry.stale and decimal(entry.stale - (entry['stale-at-begin'] or 0))
  delete('next', 'lease', 'accepting', 'stale-at-begin', 'suspended')
  set {previous = entry.serving or '', serving = ARGV[4], stale = stale or nil}

elseif operation == 'abort' then
  abandon()
end
return reply(true)
