-- Job records. Each change to a record is also an event in its stream, so the two never disagree.

local call, json = redis.call, cjson.encode
local JOB_SECONDS = 7 * 24 * 3600
local JOBS_KEPT, EVENTS_KEPT = 25000, 2000
local ENDED = { done = true, failed = true, cancelled = true }

local function now()
  local time = call('TIME')
  return time[1] + time[2] / 1e6
end

local function flat(fields)
  local list = {}
  for name, value in pairs(fields) do
    list[#list + 1] = name
    list[#list + 1] = value
  end
  return unpack(list)
end

-- `event` is a state, or else news within a state, such as `progress`. A job that has ended stays as it is.
function api.report(job, event, fields)
  local key = PREFIX .. 'job:' .. job
  local state = call('HGET', key, 'state')
  if not state or ENDED[cjson.decode(state)] or state == json(event) then return 0 end
  if event == 'running' or ENDED[event] then
    state = json(event)
    fields[ENDED[event] and 'finished_at' or 'started_at'] = now()
  end
  fields.state = state
  call('HSET', key, flat(fields))
  call('XADD', key .. ':events', 'MAXLEN', '~', EVENTS_KEPT, '*', 'event', json(event), flat(fields))
  if ENDED[event] then
    for _, part in ipairs({ '', ':events', ':members', ':outcomes' }) do call('EXPIRE', key .. part, JOB_SECONDS) end
    api.member_ended(job, fields)
  end
  call('PUBLISH', NEWS, 'job:' .. job)
  return 1
end

function api.create_job(job, fields)
  local key = PREFIX .. 'job:' .. job
  call('HSET', key, 'created_at', now(), flat(fields))
  call('XADD', key .. ':events', '*', 'event', '"queued"', 'state', '"queued"')
  -- Members of a batch stay out of the list of recent jobs, which they would flood.
  if fields.batch then return api.enrol(cjson.decode(fields.batch), cjson.decode(fields.repo_id), job) end
  call('LPUSH', PREFIX .. 'jobs', job)
  call('LTRIM', PREFIX .. 'jobs', 0, JOBS_KEPT - 1)
  call('PUBLISH', NEWS, 'job:' .. job)
end
