import click


def _part(name: str, summary: str) -> click.Command:
    @click.command(name, help=summary)
    @click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
    @click.option("--port", type=click.IntRange(0, 65535), help="The port to listen on.  [default: 9120]")
    def run(**given: object) -> None:
        from msgspec import structs

        from symhive.settings import Settings
        from symhive_cli.server import serve

        chosen = {option: value for option, value in given.items() if value is not None}
        serve(structs.replace(Settings.load(), **chosen), [name])

    return run


api = _part("api", "Run the REST API alone.")
gateway = _part("gateway", "Run the MCP gateway alone.")
