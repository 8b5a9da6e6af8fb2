-- Everything that reads or changes a filter's catalog entry, the hash KEYS[1]. ARGV[1] is the
-- operation, ARGV[2] the server's run and ARGV[3] the type that the caller expects, or '' for any.
-- The reply says whether the operation took effect, and gives the entry as it is afterwards.
--
-- A generation moves through the entry's fields like this:
--
--           begin          commit             a later commit, or drop            tidied
--   (none) ------> next ----------> serving ------------------------> previous --------> (gone)
--                   |                                                                      ^
--                   +----> abandoned ------------------------------------------------------+
--        abort, drop, or its lease runs out                      tidied
--
-- A full server lets a script go on once it has deleted something, so what frees memory starts with HDEL.
local entry, operation, runId, expectedType = KEYS[1], ARGV[1], string.sub(ARGV[2], 1, 7), ARGV[3]
local FORMAT = '1'
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function get(field) return redis.call('HGET', entry, field) end
local function set(...) redis.call('HSET', entry, ...) end
local function delete(...) return redis.call('HDEL', entry, ...) == 1 end
local function after(millis) return string.format('%d', now + millis) end

local function reply(done)
  local fields = redis.call('HMGET', entry,
    'format', 'type', 'serving', 'previous', 'next', 'accepting', 'abandoned', 'epoch')
  return {done and 1 or 0, now, unpack(fields)}
end

local function startEpoch()
  set('epoch', time[1] .. string.format('%06d', time[2]), 'run', runId)
end

local function establish()
  set('format', FORMAT, 'type', expectedType)
  if string.sub(expectedType, 1, 6) == 'guard:' and not get('epoch') then
    startEpoch()
  end
end

local function abandon()
  local generation = get('next')
  if generation then
    delete('next', 'lease', 'accepting')
    set('abandoned', generation)
  end
end

local format = get('format')
if format and (format ~= FORMAT or (expectedType ~= '' and get('type') ~= expectedType)) then
  return reply(false)
end
local lease = get('lease')
if lease and tonumber(lease) < now then
  abandon()
end
-- A guard's entry from another run may have forgotten inserts and rebuilds, so it starts afresh.
if get('epoch') and get('run') ~= runId then
  local serving = get('serving')
  delete('serving')
  abandon()
  if serving then
    -- In the middle of a switch its shards may still be staged. Live ones go as strays.
    set(get('previous') and 'abandoned' or 'previous', serving)
  end
  startEpoch()
end

if operation == 'read' then
  return reply(true)

elseif operation == 'begin' or operation == 'begin-first' then
  if get('next') or get('previous') or get('abandoned')
      or (operation == 'begin-first' and get('serving')) then
    return reply(false)
  end
  establish()
  set('next', ARGV[4], 'lease', after(ARGV[5]))

elseif operation == 'drop' then
  if get('previous') then
    return reply(false)
  end
  local serving = get('serving')
  delete('serving', 'epoch')
  abandon()
  if serving then
    set('previous', serving)
  elseif not get('abandoned') then
    redis.call('UNLINK', entry)
  end

elseif operation == 'tidied' then
  if (get('serving') or '') == ARGV[4] and get('previous') == ARGV[5] then
    delete('previous')
  end
  if get('abandoned') == ARGV[6] then
    delete('abandoned')
  end
  if not (get('serving') or get('previous') or get('next') or get('abandoned') or get('epoch')) then
    redis.call('UNLINK', entry)
  end

-- These three take a time to live, then the fields of any number of inserts.
elseif operation == 'register' or operation == 'prolong' then
  if operation == 'register' then
    establish()
  end
  for i = 5, #ARGV do
    if operation == 'prolong' and not get(ARGV[i]) then
      return reply(false)
    end
    set(ARGV[i], after(ARGV[4]))
  end

elseif operation == 'unregister' then
  return reply(delete(unpack(ARGV, 5)))

elseif operation == 'expire' then
  for i = 4, #ARGV do
    if tonumber(get(ARGV[i]) or now) < now then
      delete(ARGV[i])
    end
  end

-- The rest belong to the client that is building the next generation.
elseif get('next') ~= ARGV[4] then
  return reply(false)

elseif operation == 'renew' then
  delete('lease')
  set('lease', after(ARGV[5]))

elseif operation == 'accept' then
  set('accepting', '1')

elseif operation == 'commit' then
  delete('next', 'lease', 'accepting')
  set('previous', get('serving') or '', 'serving', ARGV[4])

elseif operation == 'abort' then
  abandon()
end
return reply(true)
