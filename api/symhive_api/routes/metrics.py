from starlette.requests import Request
from starlette.responses import Response

from symhive_api.routing import route, service_of


@route("GET", "/metrics")
async def get_metrics(request: Request) -> Response:
    """Queues, workers, repositories, memory and tool calls, for Prometheus."""
    from symhive_api.prometheus import scrape  # imported late, since its library would slow every start

    return await scrape(service_of(request), request.user.key)
