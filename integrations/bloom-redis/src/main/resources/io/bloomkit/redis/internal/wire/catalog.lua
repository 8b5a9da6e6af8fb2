-- Everything that reads or changes a filter's catalog entry, the hash KEYS[1]. KEYS[2] has the deadlines
-- of a guard's clients. ARGV[3] is the type that the caller expects, or '' for any.
-- The reply says whether the operation took effect, and gives the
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
local key, clients, expectedType = KEYS[1], KEYS[2], ARGV[3]
local FORMAT = '1'
local FIELDS = {'format', 'type', 'serving', 'previous', 'next', 'accepting', 'abandoned', 'epoch',
  'stale', 'suspended', 'bypassed', 'built', 'expires', 'lease', 'run', 'stale-at-begin', 'begun', 'cursor'}
local REPLIED_FIELDS = 13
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

local function firstDeadline()
  return entry.epoch and call('ZRANGE', clients, '0', '0', 'WITHSCORES')[2] or false
end

local function reply(done)
  local result = {done and 1 or 0, now}
  for i = 1, REPLIED_FIELDS do
    result[i + 2] = entry[FIELDS[i]]
  end
  result[REPLIED_FIELDS + 3] = firstDeadline()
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
    delete('next', 'lease', 'accepting', 'stale-at-begin', 'begun')
    set {abandoned = generation}
  end
end

local function retire()
  local serving = entry.serving
  delete('serving', 'stale', 'built')
  abandon()
  if serving then
    -- In the middle of a switch, some of its shards are not yet live. The others go as strays.
    set {[entry.previous and 'abandoned' or 'previous'] = serving}
  end
end

local function suspend(reason)
  retire()
  establish()
  set {suspended = reason .. ':' .. micros, bypassed = reason == 'BYPASSED' and micros or nil}
end

local function removeIfEmpty()
  if not (entry.serving or entry.previous or entry.next or entry.abandoned or entry.epoch) then
    call('UNLINK', key, clients)
    entry.format, entry.type = false, false
  end
end

-- A guard's pending inserts and recent deletes are fields too.
-- The value is a deadline, then ':' and a count unless that is 1.
local function pending(value)
  local deadline, count = string.match(value or '0', '^(%d+):?(%d*)$')
  return tonumber(deadline) >= now and (tonumber(count) or 1) or 0, tonumber(deadline)
end

local function addEnded(hash, millis)
  local before, deadline = pending(call('HGET', key, 'insert:' .. hash))
  call('HSET', key, 'insert:' .. hash,
    decimal(math.max(deadline, now + millis)) .. ':' .. math.min(15, before + 1))
end

-- Looks at a few more of those fields than the caller adds, so that expired ones cannot pile up.
local function sweep(count)
  local page = call('HSCAN', key, entry.cursor or '0', 'MATCH', '*:*', 'COUNT', count)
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
-- A client that has fallen silent may be inserting rows without Redis.
if not entry.previous and (tonumber(firstDeadline()) or now) < now then
  call('ZREMRANGEBYSCORE', clients, '-inf', now)
  suspend('NO_FILTER')
end

if operation == 'read' then
  return reply(true)

elseif operation == 'begin' or operation == 'begin-first' then
  if entry.next or entry.previous or entry.abandoned or (operation == 'begin-first' and entry.serving) then
    return reply(entry.next == ARGV[4])
  end
  establish()
  set {next = ARGV[4], lease = decimal(now + ARGV[5]), ['stale-at-begin'] = entry.stale or nil,
    begun = entry.epoch and decimal(now) or nil}

elseif operation == 'drop' or operation == 'suspend' then
  if entry.previous then
    return reply(false)
  end
  if operation == 'drop' then
    retire()
    delete('epoch', 'suspended')
    removeIfEmpty()
  else
    suspend(ARGV[4])
  end

elseif operation == 'tidied' then
  if (entry.serving or '') == ARGV[4] and entry.previous == ARGV[5] then
    delete('previous')
  end
  if entry.abandoned == ARGV[6] then
    delete('abandoned')
  end
  removeIfEmpty()

elseif operation == 'expire' then
  if not entry.serving or entry.epoch then
    return reply(false)
  end
  set {expires = ARGV[4]}
  call('PEXPIREAT', key, ARGV[4])

-- This takes a generation whose entry is lost, and when it expires, or 0.
elseif operation == 'restore' then
  if not entry.format then
    establish()
    set {serving = ARGV[4], expires = ARGV[5] ~= '0' and ARGV[5] or nil}
    if entry.expires then
      call('PEXPIREAT', key, ARGV[5])
    end
  end

-- This takes the client's id, how long until its next call at most, or 0 if there is none, the id of its
-- insert of unknown keys, and how long that is pending.
elseif operation == 'heartbeat' then
  if ARGV[7] == '0' then
    call('HDEL', key, 'insert:' .. ARGV[6])
  else
    establish()
    call('HSET', key, 'insert:' .. ARGV[6], decimal(now + ARGV[7]))
  end
  if ARGV[5] == '0' then
    call('ZREM', clients, ARGV[4])
  elseif entry.epoch then
    call('ZADD', clients, decimal(now + ARGV[5]), ARGV[4])
  end

elseif operation == 'sweep' then
  sweep(200)

-- This takes a number of stale keys, a time to live, then the hashes of deleted keys.
elseif operation == 'deleted' then
  if entry.serving or entry.next then
    set {stale = decimal((entry.stale or 0) + ARGV[4])}
    for i = 6, #ARGV do
      call('HSET', key, 'deleted:' .. ARGV[i], decimal(now + ARGV[5]))
    end
    sweep(4 * (#ARGV - 4))
  end

elseif operation == 'was-deleted' then
  return reply(pending(call('HGET', key, 'deleted:' .. ARGV[4])) > 0)

-- These two take a time to live, then the fields of running inserts, which have their keys' hashes in them.
elseif operation == 'register' or (operation == 'end' and ARGV[4] ~= '0' and entry.accepting) then
  -- A rebuild that is reading the inserts could miss one that moved to another field, so they stay.
  local deadline, list = decimal(now + ARGV[4]), {}
  for i = 5, #ARGV do
    list[2 * i - 9], list[2 * i - 8] = ARGV[i], deadline
  end
  establish()
  return reply(call('HSET', key, unpack(list)) == 0 or operation == 'register')

elseif operation == 'end' then
  local allKnown = call('HDEL', key, unpack(ARGV, 5)) == #ARGV - 4
  if allKnown and ARGV[4] ~= '0' then
    for i = 5, #ARGV do
      addEnded(sub(ARGV[i], 8, 23), ARGV[4])
    end
    sweep(4 * (#ARGV - 4))
  end
  return reply(allKnown)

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
  local built = entry.begun and entry.begun .. ':' .. decimal(now)
  -- A bypass stops mattering once a filter has served for the minute of its probation.
  if entry.built and now - string.match(entry.built, '%d+$') > 60000 then
    delete('bypassed')
  end
  delete('next', 'lease', 'accepting', 'stale-at-begin', 'begun', 'suspended')
  set {previous = entry.serving or '', serving = ARGV[4], stale = stale or nil, built = built or nil}

elseif operation == 'abort' then
  abandon()
end
return reply(true)
