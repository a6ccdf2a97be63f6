"""The state of a job."""

from collections.abc import Iterator
from typing import Any

from symhive.runtime.answer import Answer, Detail
from symhive.runtime.call import Call
from symhive.store import jobs
from symhive.tools.registry import tool


class JobStatus(Answer, kw_only=True):
    job_id: str
    type: str
    state: jobs.State
    repo: str
    done: int
    total: int
    message: str
    result: dict[str, Any] | None
    error: jobs.Failure | None

    def render(self, detail: Detail) -> Iterator[str]:
        subject = f"{self.type} {self.repo}".rstrip()
        progress = f", {self.done} of {self.total}" if self.total else ""
        yield f"{subject}: {self.state}{progress}. {self.message}".rstrip()
        if self.result:
            yield ", ".join(f"{name}: {value}" for name, value in self.result.items())
        if self.error:
            yield self.error.message


@tool("admin", needs_repo=False)
async def get_job(call: Call, job_id: str) -> JobStatus:
    """Show a job's state and progress."""
    job = await call.service.repos.job(call.caller.key, job_id)
    own_fields = JobStatus.__struct_fields__[len(Answer.__struct_fields__) :]
    return JobStatus(**{name: getattr(job, name) for name in own_fields})
