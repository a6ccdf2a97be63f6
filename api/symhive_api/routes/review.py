from msgspec import Struct
from starlette.requests import Request

from symhive.features.changes.report import Report
from symhive.runtime.call import Call
from symhive.server.leaving import while_connected
from symhive.tools.core.review import report_on
from symhive_api.routing import route, service_of


class Asked(Struct, forbid_unknown_fields=True):
    repo: str = ""
    base: str = ""


@route("POST", "/v1/review")
async def review(request: Request, body: Asked) -> Report:
    """Review all since `base`, as `symhive review --format json` prints it."""
    call = Call(service_of(request), request.user)
    call.target = await call.find(body.repo)
    async with while_connected(request.receive), call.service.timekeeper.timing("review", only_reads=True):
        return await report_on(call, body.base, may_name=lambda repo: True)
