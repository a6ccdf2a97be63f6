-- A batch is a job made of index jobs, its members. No process supervises it: the script that ends a member also counts
-- it, and ends the batch with the last one. So a batch survives the death of any process.

local function batch_key(batch, part) return PREFIX .. 'job:' .. batch .. (part and ':' .. part or '') end

local function summary(batch)
  local sum = { indexed = 0, files = 0, symbols = 0, parsed = 0, failed = {} }
  for _, packed in ipairs(call('HVALS', batch_key(batch, 'outcomes'))) do
    local outcome = cjson.decode(packed)
    if outcome.failure then
      sum.failed[outcome.repo] = outcome.failure
    else
      sum.indexed = sum.indexed + 1
      for _, count in ipairs({ 'files', 'symbols', 'parsed' }) do sum[count] = sum[count] + outcome[count] end
    end
  end
  return json(sum)
end

local function advance(batch, message)
  local done, listed = call('HLEN', batch_key(batch, 'outcomes')), call('HLEN', batch_key(batch, 'members'))
  local total = math.max(listed, tonumber(call('HGET', batch_key(batch), 'total')) or 0)
  api.report(batch, 'progress', { done = done, total = total, message = json(message) })
  if done == listed and call('HEXISTS', batch_key(batch), 'sealed') == 1 then
    api.report(batch, 'done', { result = summary(batch), message = '""' })
  end
end

local function is_open(batch)
  local state = call('HGET', batch_key(batch), 'state')
  return state and not ENDED[cjson.decode(state)]
end

-- Members are keyed by repository, so one that is listed twice counts once.
function api.enrol(batch, member, job)
  if is_open(batch) then call('HSET', batch_key(batch, 'members'), member, job) end
end

function api.count_member(batch, member, outcome)
  if not is_open(batch) then return end
  call('HSETNX', batch_key(batch, 'members'), member, '')
  if call('HSETNX', batch_key(batch, 'outcomes'), member, json(outcome)) == 0 then return end
  advance(batch, outcome.failure or outcome.repo .. ': ' .. outcome.files .. ' files')
end

function api.member_ended(job, fields)
  local batch, member, repo = unpack(call('HMGET', batch_key(job), 'batch', 'repo_id', 'repo'))
  if not batch then return end
  local outcome = fields.result and cjson.decode(fields.result) or {}
  outcome.repo = cjson.decode(repo)
  if not fields.result then
    outcome.failure = fields.error and cjson.decode(fields.error).message or outcome.repo .. ' was cancelled.'
  end
  api.count_member(cjson.decode(batch), cjson.decode(member), outcome)
end

-- Called once every member is enrolled. A batch cannot finish before that.
function api.seal_batch(batch)
  if not is_open(batch) then return end
  call('HSET', batch_key(batch), 'sealed', 'true')
  advance(batch, '')
end
