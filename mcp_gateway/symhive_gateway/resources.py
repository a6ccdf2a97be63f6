"""Resources are tools under an address: a template's variables are the tool's arguments."""

from typing import NamedTuple
from urllib.parse import quote

from mcp import MCPError, UriTemplate, types

from symhive.tools.arguments import check_length
from symhive.tools.registry import all_tools
from symhive_gateway.tools import Context, refusing, request_of, text_of

TEXT = "text/plain"


class Address(NamedTuple):
    name: str
    template: str
    tool: str

    @property
    def description(self) -> str:
        return all_tools()[self.tool].description


REPOS = Address("repositories", "symhive://repos", "list_repos")
MAP = Address("map", "symhive://repos/{repo}/map", "get_repo_map")
TEMPLATES = (
    MAP,
    Address("outline", "symhive://repos/{repo}/outline/{+file_path}", "get_file_outline"),
    Address("symbol", "symhive://repos/{repo}/symbol/{+symbol_id}", "get_symbol"),
)


async def list_resources(context: Context, _: types.PaginatedRequestParams | None) -> types.ListResourcesResult:
    request = request_of(context)
    repos = await request.app.state.service.repos.visible(request.user.key)
    listed = [(REPOS, REPOS.name, REPOS.template)]
    listed += [(MAP, f"{repo.name} map", MAP.template.format(repo=quote(repo.name, safe=""))) for repo in repos]
    return types.ListResourcesResult(
        resources=[
            types.Resource(name=name, uri=uri, description=address.description, mime_type=TEXT)
            for address, name, uri in listed
        ]
    )


async def list_templates(context: Context, _: types.PaginatedRequestParams | None) -> types.ListResourceTemplatesResult:
    return types.ListResourceTemplatesResult(
        resource_templates=[
            types.ResourceTemplate(
                name=each.name, uri_template=each.template, description=each.description, mime_type=TEXT
            )
            for each in TEMPLATES
        ]
    )


async def read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    with refusing():
        check_length("uri", params.uri)
    for address in (REPOS, *TEMPLATES):
        if (arguments := UriTemplate.parse(address.template).match(params.uri)) is not None:
            break
    else:
        message = f"There is no resource {params.uri!r}. resources/templates/list gives the addresses."
        raise MCPError(types.INVALID_PARAMS, message, {"uri": params.uri})
    with refusing({"uri": params.uri}):
        text = await text_of(context, address.tool, arguments)
    return types.ReadResourceResult(contents=[types.TextResourceContents(uri=params.uri, text=text, mime_type=TEXT)])
