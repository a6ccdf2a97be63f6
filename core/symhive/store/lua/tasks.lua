-- RQ moves a dequeued job to its queue's intermediate list. It stays there, under a claim that its worker
-- keeps renewing, until it has finished. So whenever a worker dies, the job is in a list.

local function task_key(task) return 'rq:job:' .. task end

function api.renew(task, worker, seconds)
  if call('EXISTS', task_key(task)) == 0 then return false end
  call('HSET', task_key(task), 'claimed_until', now() + seconds)
  call('EXPIRE', worker, math.ceil(seconds * 3))
  return 1
end

-- Returns which attempt this is, or nothing if the task was withdrawn.
function api.claim(task, worker, seconds)
  if not api.renew(task, worker, seconds) then return false end
  call('HSET', worker, 'state', 'busy', 'current_job', task)
  call('HSET', task_key(task), 'worker_name', worker)
  return call('HINCRBY', task_key(task), 'attempts', 1)
end

function api.release(task, worker, intermediate, queue)
  call('HSET', worker, 'state', 'idle', 'current_job', '')
  call('LREM', intermediate, 1, task)
  if call('DEL', task_key(task)) == 1 then call('HINCRBY', PREFIX .. 'finished', queue, 1) end
end

function api.withdraw(task, queue)
  local removed = call('LREM', queue, 1, task)
  if removed == 1 then call('DEL', task_key(task)) end
  return removed
end

function api.bury(worker)
  local task = call('HGET', worker, 'current_job')
  if task and call('HGET', task_key(task), 'worker_name') == worker then api.renew(task, worker, -1) end
  call('DEL', worker)
  call('SREM', 'rq:workers', worker)
  for _, queue in ipairs(call('SMEMBERS', 'rq:queues')) do
    call('SREM', 'rq:workers:' .. queue:sub(#'rq:queue:' + 1), worker)
  end
end

local function reap_task(task, queue, intermediate, seconds)
  if call('EXISTS', task_key(task)) == 0 then return call('LREM', intermediate, 1, task) end
  local claimed_until = call('HGET', task_key(task), 'claimed_until')
  -- Without a claim it was dequeued a moment ago, or its worker died in that moment.
  if not claimed_until then return call('HSET', task_key(task), 'claimed_until', now() + seconds) end
  if tonumber(claimed_until) > now() then return end
  call('HDEL', task_key(task), 'claimed_until', 'worker_name')
  call('LREM', intermediate, 1, task)
  call('LPUSH', queue, task)
end

-- RQ rounds the time of a delayed task down to the second.
local function queue_due_tasks(queue)
  local scheduled = 'rq:scheduled:' .. queue:sub(#'rq:queue:' + 1)
  for _, task in ipairs(call('ZRANGE', scheduled, 0, now() - 1, 'BYSCORE')) do
    call('ZREM', scheduled, task)
    call('RPUSH', queue, task)
  end
end

-- Returns how many repositories have work outstanding.
function api.reap(seconds)
  for _, queue in ipairs(call('SMEMBERS', 'rq:queues')) do
    queue_due_tasks(queue)
    local intermediate = queue .. ':intermediate'
    for _, task in ipairs(call('LRANGE', intermediate, 0, -1)) do reap_task(task, queue, intermediate, seconds) end
  end
  return call('SCARD', BUSY)
end

function api.reply(task, reply, seconds)
  call('SET', PREFIX .. 'reply:' .. task, reply, 'NX', 'EX', seconds)
  call('PUBLISH', NEWS, 'reply:' .. task)
end
