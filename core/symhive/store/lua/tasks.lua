-- RQ moves a dequeued job to its queue's intermediate list. It stays there, under a claim that its worker
-- keeps renewing, until it has finished. So whenever a worker dies, the job is in a list.
--
-- RQ's registries of running, finished and failed jobs are kept true for `rq info` and the like. Nothing here
-- reads them. Only the queues named in QUEUES are touched, since other applications may use RQ too.

local QUEUES = PREFIX .. 'queues'
local ENDED_SECONDS, ENDED_KEPT = 500, 10000 -- RQ's own default, and a bound for each registry

local function task_key(task) return 'rq:job:' .. task end

local function queue_key(queue) return 'rq:queue:' .. queue end

local function intermediate_key(queue) return queue_key(queue) .. ':intermediate' end

local function running_key(queue) return 'rq:wip:' .. queue end

local function execution(task) return task .. ':claim' end

local function stop_running(task, queue)
  call('LREM', intermediate_key(queue), 1, task)
  call('ZREM', running_key(queue), execution(task))
end

function api.renew(task, worker, seconds)
  if call('EXISTS', task_key(task)) == 0 then return false end
  call('HSET', task_key(task), 'claimed_until', now() + seconds)
  call('EXPIRE', worker, math.ceil(seconds * 3))
  return 1
end

-- Returns which attempt this is, or nothing if the task was withdrawn.
function api.claim(task, worker, seconds, date)
  if not api.renew(task, worker, seconds) then return false end
  call('HSET', worker, 'state', 'busy', 'current_job', task)
  call('HSET', task_key(task), 'worker_name', worker, 'status', 'started', 'started_at', date)
  -- The registry entry never expires. If it did, `rq info` would fail a task that the reaper is about to requeue.
  call('ZADD', running_key(call('HGET', task_key(task), 'origin')), '+inf', execution(task))
  return call('HINCRBY', task_key(task), 'attempts', 1)
end

-- An ended task is kept under another id, so a task's own key exists exactly as long as it may still run.
-- Its arguments are dropped, since they can be large and can hold code.
local function record_ending(task, queue, failure, date)
  local status = failure == '' and 'finished' or 'failed'
  local id, registry = task .. '-' .. status, 'rq:' .. status .. ':' .. queue
  local call_without_arguments = '[' .. json(call('HGET', task_key(task), 'description') or '') .. ',null,[],{}]'
  call('RENAME', task_key(task), task_key(id))
  call('HSET', task_key(id), 'status', status, 'ended_at', date, 'data', call_without_arguments, 'exc_info', failure)
  call('EXPIRE', task_key(id), ENDED_SECONDS)
  call('ZREMRANGEBYSCORE', registry, 0, now())
  call('ZADD', registry, now() + ENDED_SECONDS, id)
  call('EXPIRE', registry, ENDED_SECONDS)
  if call('ZCARD', registry) > ENDED_KEPT then call('DEL', task_key(call('ZPOPMIN', registry)[1])) end
end

function api.release(task, worker, queue, failure, date)
  call('HSET', worker, 'state', 'idle', 'current_job', '')
  stop_running(task, queue)
  if call('EXISTS', task_key(task)) == 0 then return end
  record_ending(task, queue, failure, date)
  call('HINCRBY', worker, failure == '' and 'successful_job_count' or 'failed_job_count', 1)
  call('HINCRBY', PREFIX .. 'finished', queue, 1)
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
  for _, queue in ipairs(call('SMEMBERS', QUEUES)) do call('SREM', 'rq:workers:' .. queue, worker) end
end

local function reap_task(task, queue, seconds)
  if call('EXISTS', task_key(task)) == 0 then return stop_running(task, queue) end
  local claimed_until = call('HGET', task_key(task), 'claimed_until')
  -- A task without a claim was dequeued a moment ago. Its worker gets some time to claim it, in case it is alive.
  if not claimed_until then return call('HSET', task_key(task), 'claimed_until', now() + seconds) end
  if tonumber(claimed_until) > now() then return end
  call('HDEL', task_key(task), 'claimed_until', 'worker_name')
  call('HSET', task_key(task), 'status', 'queued')
  stop_running(task, queue)
  call('LPUSH', queue_key(queue), task)
end

-- Queues the delayed tasks that are due. RQ rounds their times down to the second, so this waits one second more.
local function queue_due_tasks(queue)
  local scheduled = 'rq:scheduled:' .. queue
  for _, task in ipairs(call('ZRANGE', scheduled, 0, now() - 1, 'BYSCORE')) do
    call('ZREM', scheduled, task)
    if call('EXISTS', task_key(task)) == 1 then
      call('HSET', task_key(task), 'status', 'queued')
      call('RPUSH', queue_key(queue), task)
    end
  end
end

-- Returns how many repositories have work outstanding.
function api.reap(seconds)
  for _, queue in ipairs(call('SMEMBERS', QUEUES)) do
    queue_due_tasks(queue)
    for _, task in ipairs(call('LRANGE', intermediate_key(queue), 0, -1)) do reap_task(task, queue, seconds) end
  end
  return call('SCARD', BUSY)
end

function api.reply(task, reply, seconds)
  call('SET', PREFIX .. 'reply:' .. task, reply, 'NX', 'EX', seconds)
  call('PUBLISH', NEWS, 'reply:' .. task)
end
