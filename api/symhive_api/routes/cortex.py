from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from symhive.runtime.call import Call
from symhive.runtime.cortex_import import Imported, import_all
from symhive_api.routing import route, service_of


class CortexImport(Struct, forbid_unknown_fields=True):
    namespace: Annotated[str, Meta(max_length=200)] = ""
    rest_into: Annotated[str, Meta(max_length=4096)] = ""


@route("POST", "/v1/cortex/import", "operator")
async def import_from_cortex(request: Request, body: CortexImport) -> Imported:
    """Copy the memories of Firekeep's Cortex to the repositories that they are about."""
    return await import_all(Call(service_of(request), request.user), body.namespace, body.rest_into)
