import os

from starlette.requests import Request

from symhive.base import environment
from symhive.base.settings import Setting, fingerprint
from symhive_api.routing import route


@route("GET", "/v1/settings", "operator")
async def list_settings(request: Request) -> dict[str, list[Setting]]:
    """List the variables that this server runs with. Of a value, only a fingerprint is given."""
    given, current = environment.for_the_service(environment.given()), environment.for_the_service(os.environ)
    return {"settings": [Setting(name, fingerprint(value), name not in given) for name, value in current.items()]}
