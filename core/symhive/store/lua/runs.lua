-- Index runs. A snapshot changes only in `publish`: all at once, by the holder of the lease, and only when every blob
-- and shard that it names exists.
--
-- Each request takes a ticket. A run covers the tickets given out before it began; later ones wait for the next run.
-- Each run has a fence, a number that it sends with every write. A fence is never reused, so a run that was revoked or
-- taken over can write nothing more.

local BUSY, HELD, ADMITTED = PREFIX .. 'busy', PREFIX .. 'held', PREFIX .. 'admitted'
local LOG_LENGTH, MAX_LOGGED_FILES = 500, 2000

local function key(repo, part) return PREFIX .. 'repo:' .. repo .. (part and ':' .. part or '') end

local function announce(repo) call('PUBLISH', NEWS, 'repo:' .. repo) end

local function holds(repo, fence) return tonumber(call('HGET', key(repo, 'run'), 'fence')) == fence end

local function revoke(repo) call('DEL', key(repo, 'run'), key(repo, 'staged'), key(repo, 'batches')) end

local function covered_jobs(repo)
  return call('ZRANGE', key(repo, 'jobs'), 0, call('HGET', key(repo, 'run'), 'ticket') or '+inf', 'BYSCORE')
end

local function tell(repo, event, fields)
  for _, job in ipairs(covered_jobs(repo)) do api.report(job, event, fields) end
end

local function rest(repo)
  call('SREM', BUSY, repo)
  call('SREM', ADMITTED, repo)
  call('ZREM', HELD, repo)
end

-- Returns what `api.claim_name` does.
function api.register(repo, source, fields)
  local claimed = api.claim_name(repo, source)
  if call('EXISTS', key(repo)) == 0 then
    call('HSET', NAMES, cjson.decode(claimed[1]), repo)
    call('HSET', key(repo), 'name', claimed[1], 'keys_from', claimed[2], 'created_at', now(), flat(fields))
  end
  return claimed
end

function api.update(repo, fields)
  if call('EXISTS', key(repo)) == 0 then return end
  if next(fields) then call('HSET', key(repo), flat(fields)) end
  announce(repo)
end

function api.remove(repo, heir)
  if call('EXISTS', key(repo)) == 0 then return end
  revoke(repo)
  tell(repo, 'cancelled', {})
  rest(repo)
  release_name(repo, heir)
  call('DEL', key(repo))
  for _, part in ipairs({ 'files', 'skipped', 'problems', 'log', 'baseline', 'dirty', 'jobs', 'filter',
                          'frecency', 'served' }) do
    call('DEL', key(repo, part))
  end
  announce(repo)
end

-- Ends the run and the requests that it covered. A repository that never had a snapshot is forgotten.
local function settle(repo)
  local ticket = call('HGET', key(repo, 'run'), 'ticket') or call('HGET', key(repo), 'requested')
  call('ZREMRANGEBYSCORE', key(repo, 'dirty'), 0, ticket)
  call('ZREMRANGEBYSCORE', key(repo, 'jobs'), 0, ticket)
  call('HSET', key(repo), 'settled', ticket)
  revoke(repo)
  announce(repo)
  if call('EXISTS', key(repo, 'dirty')) == 1 then return end
  rest(repo)
  if call('HEXISTS', key(repo), 'indexed_at') == 0 then api.remove(repo) end
end

-- Bulk requests wait in two lines, one for each queue, so that a folder never waits behind a URL whose host is slow.
-- Both lines are in HELD, in the order of arrival: a folder's score is below zero, and a URL's above.
local LINE_START = { index = -2 ^ 32, network = 0 }

local function line_of(repo)
  local source = cjson.decode(call('HGET', key(repo), 'source'))
  return (source.url or '') == '' and 'index' or 'network', source.host
end

function api.request(repo, paths, job, bulk)
  if call('EXISTS', key(repo)) == 0 then return 0 end
  local ticket = call('HINCRBY', key(repo), 'requested', 1)
  for _, path in ipairs(paths) do call('ZADD', key(repo, 'dirty'), ticket, path) end
  if job ~= '' then call('ZADD', key(repo, 'jobs'), ticket, job) end
  local was_idle = call('SADD', BUSY, repo) == 1
  if not bulk then
    call('ZREM', HELD, repo)
  elseif was_idle then
    call('ZADD', HELD, LINE_START[line_of(repo)] + now(), repo)
  end
  announce(repo)
  return ticket
end

-- Bulk requests get all but one of the workers of their queue on their host.
local function has_room(repo, at_least)
  local queue, host = line_of(repo)
  local workers = call('SMEMBERS', 'rq:workers:' .. queue .. (host == 'local' and '' or '@' .. host))
  local alive, taken = #workers > 0 and call('EXISTS', unpack(workers)) or 0, 0
  for _, other in ipairs(call('SMEMBERS', ADMITTED)) do
    if line_of(other) == queue then taken = taken + 1 end
  end
  return taken < math.max(at_least, alive - 1)
end

function api.admit(at_least)
  local admitted = {}
  for _, start in pairs(LINE_START) do
    while true do
      local repo = call('ZRANGE', HELD, start, start + 2 ^ 32, 'BYSCORE', 'LIMIT', 0, 1)[1]
      if not (repo and has_room(repo, at_least)) then break end
      call('ZREM', HELD, repo)
      call('SADD', ADMITTED, repo)
      admitted[#admitted + 1] = repo
    end
  end
  return admitted
end

-- While a run lists files, its lease lasts as long as its task. Once sealed, it lasts until it publishes.
local function is_leased(repo, asking_task)
  local task, sealed = unpack(call('HMGET', key(repo, 'run'), 'task', 'sealed'))
  return sealed or (task and task ~= asking_task and call('EXISTS', 'rq:job:' .. task) == 1)
end

-- How many paths wait for a run that could begin now, and whether one of them is the whole repository.
function api.due(repo)
  local dirty = key(repo, 'dirty')
  if is_leased(repo) or call('ZSCORE', HELD, repo) then return { 0, 0 } end
  return { call('ZCARD', dirty), call('ZSCORE', dirty, '') and 1 or 0 }
end

function api.begin(repo, task)
  if is_leased(repo, task) or call('EXISTS', key(repo, 'dirty')) == 0 then return false end
  revoke(repo)
  local time = call('TIME')
  local fence = time[1] * 1e6 + time[2]
  local ticket = call('HGET', key(repo), 'requested')
  call('HSET', key(repo, 'run'), 'fence', fence, 'task', task, 'ticket', ticket, 'steps', 0, 'parsed', 0)
  tell(repo, 'running', {})
  local parse_workers = call('SCARD', 'rq:workers:parse')
  return { fence, call('ZRANGE', key(repo, 'dirty'), 0, -1), call('HGETALL', key(repo)), parse_workers }
end

-- A Redis that crashed may have lost its last writes, so the steps of a listing must arrive without a gap.
local function step(repo, fence, number)
  if not holds(repo, fence) then return false end
  if call('HINCRBY', key(repo, 'run'), 'steps', 1) == number then return true end
  revoke(repo)
end

local function progress(repo, files)
  local done = call('HINCRBY', key(repo, 'run'), 'done', files)
  tell(repo, 'progress', { done = done, total = call('HGET', key(repo, 'run'), 'total') })
end

-- Returns the indexes of the entries that lack their blob, and of those that lack their shard.
function api.stage(repo, fence, number, paths, entries)
  if not step(repo, fence, number) then return false end
  local fields, blobs, shards, any_doomed = {}, {}, {}, call('EXISTS', DOOMED) == 1
  for index, packed in ipairs(entries) do
    local entry = read_entry(packed)
    if is_missing(entry.blob, any_doomed) then blobs[#blobs + 1] = index - 1 end
    if is_missing(entry.shard, any_doomed) then shards[#shards + 1] = index - 1 end
    fields[2 * index - 1], fields[2 * index] = paths[index], packed
  end
  call('HSET', key(repo, 'staged'), unpack(fields))
  return { blobs, shards }
end

-- Adds a batch to parse, and counts `ready` files that needed no parsing. Returns the batch's number, and whether to
-- queue it now. A run keeps only `window` batches queued at a time.
function api.add_batch(repo, fence, number, batch, ready, total, window)
  if not step(repo, fence, number) then return false end
  call('HSET', key(repo, 'run'), 'total', total)
  progress(repo, ready)
  if #batch == 0 then return { 0, 0 } end
  local id = call('HINCRBY', key(repo, 'run'), 'batches', 1)
  call('HINCRBY', key(repo, 'run'), 'parsed', #batch)
  call('HSET', key(repo, 'batches'), id, json(batch))
  return { id, 1 - call('HEXISTS', key(repo, 'batches'), id - window) }
end

function api.read_batch(repo, fence, id)
  local batch, unparsed = holds(repo, fence) and call('HGET', key(repo, 'batches'), id), {}
  for _, content in ipairs(batch and cjson.decode(batch) or {}) do
    if is_missing(PREFIX .. 'shard:' .. content) then unparsed[#unparsed + 1] = content end
  end
  return unparsed
end

-- The staged changes with what their shards say, or nothing if a blob or a shard is missing.
local function staged_changes(repo)
  local staged, changes = call('HGETALL', key(repo, 'staged')), {}
  for index = 1, #staged, 2 do
    local change = read_entry(staged[index + 1])
    change.path, change.packed = staged[index], staged[index + 1]
    if change.shard then change.symbols, change.problem = unpack(call('HMGET', change.shard, 'symbols', 'problem')) end
    if is_missing(change.blob) or (change.shard and not change.symbols) then return nil end
    changes[#changes + 1] = change
  end
  return changes
end

local function put(hash, field, value, had_value)
  if value and value ~= '' then call('HSET', hash, field, value) elseif had_value then call('HDEL', hash, field) end
end

local function differ(old, new, field) return (old[field] or '') ~= (new[field] or '') end

-- Returns the entries that were replaced by other content, their count, and the change in files and in symbols.
local function apply(repo, changes, is_first)
  local files, skipped, problems = key(repo, 'files'), key(repo, 'skipped'), key(repo, 'problems')
  local replaced, count, file_gain, symbol_gain = {}, 0, 0, 0
  if is_first and #changes > 0 then call('RENAME', key(repo, 'staged'), files) end
  for _, new in ipairs(changes) do
    local packed = not is_first and call('HGET', files, new.path) or ''
    local old = read_entry(packed)
    if not is_first or new.packed == '' then put(files, new.path, new.packed, true) end
    put(skipped, new.path, new.skipped, old.skipped)
    if differ(old, new, 'blob') or differ(old, new, 'shard') or differ(old, new, 'skipped') then
      put(problems, new.path, new.problem, old.shard)
      replaced[new.path], count = packed, count + 1
      file_gain = file_gain + (new.blob and 1 or 0) - (old.blob and 1 or 0)
      symbol_gain = symbol_gain + (new.symbols or 0) - (old.shard and call('HGET', old.shard, 'symbols') or 0)
    end
  end
  return replaced, count, file_gain, symbol_gain
end

local function next_generation(repo, replaced, count, is_first)
  local generation = call('HINCRBY', key(repo), 'generation', 1)
  if is_first then return call('HSET', key(repo), 'numbered_from', now()) end
  for path, packed in pairs(replaced) do call('HSETNX', key(repo, 'baseline'), path, packed) end
  -- A very large change clears the log instead. Readers then reload everything, which is no slower than such a delta.
  if count > MAX_LOGGED_FILES then return call('DEL', key(repo, 'log')) end
  call('XADD', key(repo, 'log'), 'MAXLEN', LOG_LENGTH, generation .. '-0', flat(replaced))
end

local function publish(repo)
  local changes = staged_changes(repo)
  if not changes then return revoke(repo) end
  local is_first = call('HEXISTS', key(repo), 'generation') == 0
  local replaced, count, file_gain, symbol_gain = apply(repo, changes, is_first)
  if is_first or count > 0 then next_generation(repo, replaced, count, is_first) end
  if is_first then api.note_site(repo) end
  if #covered_jobs(repo) > 0 then call('DEL', key(repo, 'baseline')) end
  local parsed, facts = unpack(call('HMGET', key(repo, 'run'), 'parsed', 'sealed'))
  call('HSET', key(repo), 'indexed_at', now(), 'error', '""', flat(cjson.decode(facts)))
  tell(repo, 'done', { result = json({
    files = call('HINCRBY', key(repo), 'files', file_gain),
    symbols = call('HINCRBY', key(repo), 'symbols', symbol_gain),
    generation = tonumber(call('HGET', key(repo), 'generation')),
    parsed = tonumber(parsed),
  }) })
  settle(repo)
end

local function publish_if_complete(repo)
  if call('HEXISTS', key(repo, 'run'), 'sealed') == 1 and call('EXISTS', key(repo, 'batches')) == 0 then
    publish(repo)
  end
end

-- The listing is complete. `facts` are fields for the repository's record, such as the commit.
function api.seal(repo, fence, number, facts)
  if not step(repo, fence, number) then return false end
  call('HSET', key(repo, 'run'), 'sealed', json(facts))
  publish_if_complete(repo)
  return 1
end

-- Returns whether batch `id + window` exists and is to be queued now, and whether the run goes on.
function api.finish_batch(repo, fence, id, shards, window)
  api.save_shards(shards)
  if not holds(repo, fence) then return { 0, 0 } end
  local batch = call('HGET', key(repo, 'batches'), id)
  if batch then
    call('HDEL', key(repo, 'batches'), id)
    progress(repo, #cjson.decode(batch))
    publish_if_complete(repo)
  end
  return { call('HEXISTS', key(repo, 'batches'), id + window), holds(repo, fence) and 1 or 0 }
end

-- `holder` is the run's fence or its task. If it is empty, whatever is running or waiting fails.
function api.fail(repo, holder, error, message)
  local fence, task = unpack(call('HMGET', key(repo, 'run'), 'fence', 'task'))
  if call('SISMEMBER', BUSY, repo) == 0 or (holder ~= '' and holder ~= fence and holder ~= task) then return end
  call('HSET', key(repo), 'error', json(message))
  tell(repo, 'failed', { error = error })
  settle(repo)
end

-- Cancels a job and its members. The run stops too, unless another job waits for it.
function api.cancel(repo, job)
  api.report(job, 'cancelled', {})
  local members = call('HGETALL', batch_key(job, 'members'))
  for index = 1, #members, 2 do api.cancel(members[index], members[index + 1]) end
  if call('ZREM', key(repo, 'jobs'), job) == 0 or call('EXISTS', key(repo, 'jobs')) == 1 then return end
  revoke(repo)
  call('ZREM', key(repo, 'dirty'), '', '/')
  if call('EXISTS', key(repo, 'dirty')) == 0 then settle(repo) end
end
