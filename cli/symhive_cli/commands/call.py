import json
import os
from pathlib import Path
from typing import Any

import click

from symhive.base.address import syncs
from symhive.base.environment import data_folder
from symhive.base.errors import InvalidError, NotFoundError
from symhive.base.platform import WINDOWS


@click.command()
@click.argument("tool", required=False)
@click.argument("arguments", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of the text that agents read.")
@click.option("--help", "-h", "wants_help", is_flag=True, help="Show a tool's arguments, or this message.")
def call(tool: str | None, arguments: tuple[str, ...], as_json: bool, wants_help: bool) -> None:
    """Call a tool, or list the tools.

    Give a list as JSON or by repeating its key. Inside an indexed folder, `repo` may be left out.
    """
    from symhive.base.errors import RefusedError
    from symhive_cli.client import Client

    def answer(client: Client, name: str) -> str:
        if as_json:
            return _as_json(client.tool(name, **given))
        return client.text(name, **given)

    if wants_help:
        click.echo(_help_for(tool) if tool else click.get_current_context().get_help())
        return
    client, given = Client.find(), _by_key(arguments)
    if tool is None:
        for each in sorted(client.request("GET", "/v1/tools")["tools"], key=lambda each: each["name"]):
            click.echo(f"{each['name']:26}{each['description']}")
        return
    if tool.endswith("_folder") and isinstance(path := given.get("path"), str) and os.path.lexists(path):
        given["path"] = str(Path(path).absolute())
    # These are tried in order until one's default repository is indexed. The last has no default, so the server picks
    # one and names it.
    callers = [client.calling_as(repo=client.name_of(Path.cwd())), client]
    if client.is_connected or syncs(data_folder()):
        from symhive_cli.defaults import Defaults, Folders

        defaults, here = Defaults(), Folders((Path.cwd(),))
        callers.insert(0, defaults.applied(client, here, given))
        if edited := defaults.edit(callers[0], here, tool, given):
            click.echo(_as_json(edited["result"]) if as_json else edited["text"])
            return
    for caller in callers:
        try:
            click.echo(answer(caller, tool))
            return
        except RefusedError as error:
            if error.code != "unknown_repo" or given.get("repo") or caller is client:
                raise


def _as_json(result: object) -> str:
    return json.dumps(result, indent=2, ensure_ascii=False)


def _help_for(name: str) -> str:
    if WINDOWS:  # the tools cannot be loaded here
        return _help_from_the_server(name)
    from symhive.server.dispatch import tool_named
    from symhive.tools.help_text import tool_lines

    return "\n".join(tool_lines(tool_named(name)))


def _help_from_the_server(name: str) -> str:
    from symhive_cli.client import Client

    for tool in Client.find().request("GET", "/v1/tools")["tools"]:
        if tool["name"] == name:
            return f"{tool['description']}\n\n{_as_json(tool['input_schema'])}"
    raise NotFoundError(f"There is no tool {name!r}. `symhive call` lists them.")


def _by_key(arguments: tuple[str, ...]) -> dict[str, Any]:
    """Groups the arguments by key. Values stay text, which the server converts to numbers, flags or JSON."""
    given: dict[str, list[str]] = {}
    for argument in arguments:
        key, equals, text = argument.partition("=")
        if not equals:
            raise InvalidError(f"{argument!r} has no value. Write each argument as KEY=VALUE.")
        given.setdefault(key, []).append(text)
    return {key: texts if len(texts) > 1 else texts[0] for key, texts in given.items()}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(as_json: bool) -> None:
    """Show the server's workers, queues and repositories."""
    from symhive_cli.client import Client

    client = Client.find()
    if as_json:
        click.echo(_as_json(client.tool("health")))
    else:
        click.echo(f"{client.url}\n{client.text('health', max_results=200, max_tokens=4000)}")
