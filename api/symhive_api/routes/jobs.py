from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from symhive.base.errors import ConflictError, InvalidError
from symhive.server.dispatch import dispatch
from symhive.store import indexing, jobs, tasks
from symhive.store.jobs import Job
from symhive_api.routing import route, service_of
from symhive_api.streams import Event, event_stream

JOBS_LISTED = 200
# Creating a job calls the matching tool with `wait=false`.
TOOLS_BY_TYPE = {
    "index_folder": "index_folder",
    "index_repo": "index_repo",
    "index_repos": "index_repos",
    "watch": "watch_folder",
}


async def _job(request: Request, job_id: str) -> Job:
    return await service_of(request).repos.job(request.user.key, job_id)


@route("POST", "/v1/jobs", "write", status=202)
async def create_job(request: Request, body: dict[str, Any]) -> Job:
    """Queue a job. The body holds its `type` and the arguments of the tool of that name."""
    if (name := TOOLS_BY_TYPE.get(str(body.pop("type", "")))) is None:
        raise InvalidError(f"A job needs a type. Use one of: {', '.join(TOOLS_BY_TYPE)}.")
    started: Any = (await dispatch(service_of(request), request.user, name, body | {"wait": False})).answer
    return await service_of(request).store.call(jobs.get, started.job_id)


@route("GET", "/v1/jobs")
async def list_jobs(request: Request) -> dict[str, list[Job]]:
    """List the latest jobs, newest first."""
    latest = await service_of(request).store.call(jobs.recent, JOBS_LISTED)
    return {"jobs": await service_of(request).repos.visible_jobs(request.user.key, latest)}


@route("GET", "/v1/jobs/{job_id}")
async def get_job(request: Request, job_id: str) -> Job:
    """Show a job's state, progress and result."""
    return await _job(request, job_id)


@route("GET", "/v1/jobs/{job_id}/events")
async def stream_job(request: Request, job_id: str) -> Response:
    """Stream a job's events until it ends. `Last-Event-ID` resumes."""
    await _job(request, job_id)
    events = service_of(request).store.events(job_id, request.headers.get("last-event-id") or "0-0")
    return event_stream(request, (Event(each.name, each.data, each.id) async for each in events))


@route("DELETE", "/v1/jobs/{job_id}", "write")
async def cancel_job(request: Request, job_id: str) -> Job:
    """Cancel a job. The last complete index stays."""
    store = service_of(request).store
    await _job(request, job_id)
    cancelled = await store.call(indexing.cancel, job_id)
    store.outdate(cancelled.repo_id)
    return cancelled


@route("POST", "/v1/jobs/{job_id}/retry", "operator", status=202)
async def retry_job(request: Request, job_id: str) -> Job:
    """Queue a new job with the arguments of one that has ended, whose place on the dashboard it takes."""
    store = service_of(request).store
    retried = await store.call(indexing.retry, job_id, store.host)
    store.outdate(retried.repo_id)
    await store.call(jobs.dismiss, job_id)
    return retried


@route("POST", "/v1/jobs/{job_id}/dismiss", "write")
async def dismiss_job(request: Request, job_id: str) -> Job:
    """Take a job that has ended off the dashboard."""
    job = await _job(request, job_id)
    if job.state not in jobs.ENDED:
        raise ConflictError(f"Job {job_id} is still {job.state}. Wait for it, or cancel it first.")
    await service_of(request).store.call(jobs.dismiss, job_id)
    return job


@route("GET", "/v1/workers")
async def list_workers(request: Request) -> dict[str, list[tasks.WorkerInfo]]:
    """List the live workers."""
    return {"workers": await service_of(request).store.call(tasks.workers)}


@route("GET", "/v1/queues")
async def list_queues(request: Request) -> dict[str, list[tasks.QueueInfo]]:
    """Count each queue's waiting, running and finished tasks."""
    return {"queues": await service_of(request).store.call(tasks.queues)}
