-- Blobs and shards. An entry is the msgpack of `Entry` in contents.py. An empty string stands for no file.

local DOOMED = PREFIX .. 'doomed'

local function read_entry(packed)
  if packed == '' then return {} end
  local blob, language, version, _, skipped = unpack(cmsgpack.unpack(packed))
  return {
    blob = blob ~= '' and PREFIX .. 'blob:' .. blob,
    shard = language ~= '' and PREFIX .. 'shard:' .. version .. ':' .. language .. ':' .. blob,
    skipped = skipped ~= '' and skipped,
  }
end

-- Checking for a key also removes its doomed mark, so that the collector (garbage.py) cannot delete it under a run.
local function is_missing(key, any_doomed)
  if not key then return false end
  if any_doomed then call('ZREM', DOOMED, key) end
  return call('EXISTS', key) == 0
end

function api.save_shards(shards)
  for key, shard in pairs(shards) do call('HSET', key, flat(shard)) end
end

function api.read_shards(keys, fields)
  local shards = {}
  for index, key in ipairs(keys) do shards[index] = call('HMGET', key, unpack(fields)) end
  return shards
end

function api.doom(keys)
  local time = now()
  for _, key in ipairs(keys) do call('ZADD', DOOMED, 'NX', time, key) end
end

function api.sweep(keys, cutoff)
  local swept = 0
  for _, key in ipairs(keys) do
    local since = call('ZSCORE', DOOMED, key)
    if since and tonumber(since) <= cutoff then
      swept = swept + call('DEL', key)
      call('ZREM', DOOMED, key)
    end
  end
  return swept
end
