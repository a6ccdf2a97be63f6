"""The settings that are saved in the data folder."""

import sys

import click


@click.group()
def config() -> None:
    """Save settings, such as GITHUB_TOKEN or a proxy, for the service and every client.

    A variable in the environment wins over a saved one.
    """


@config.command("set")
@click.argument("name")
@click.argument("value", required=False)
def set_setting(name: str, value: str | None) -> None:
    """Save a setting. Without VALUE, it is taken from the environment, or else read from stdin."""
    from symhive.base import environment
    from symhive_cli import saved_settings

    if value is None and "=" in name:
        name, _, value = name.partition("=")
    name = saved_settings.named(name)
    if value is None and not (value := environment.value_in(environment.given(), name)):
        value = click.prompt(name, hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    saved_settings.save(name, value.strip())
    _report(f"Saved {name}.", name)


@config.command("unset")
@click.argument("name")
def unset_setting(name: str) -> None:
    """Forget a saved setting."""
    from symhive_cli import saved_settings

    name = saved_settings.forget(name)
    _report(f"{name} is no longer saved.", name)


@config.command("list")
def list_settings() -> None:
    """List the saved settings, with secrets hidden."""
    from symhive.base import environment
    from symhive_cli import saved_settings

    for name, value in sorted(environment.saved().items()):
        is_overridden = environment.value_in(environment.given(), name) not in ("", value)
        click.echo(f"{name}={saved_settings.shown(name, value)}" + "  (the environment has another)" * is_overridden)


def _report(outcome: str, name: str) -> None:
    from symhive.base import address, environment

    if name in environment.FOR_CLIENTS:
        outcome += " Agents see that once they are restarted."
    elif address.running_pid(environment.data_folder()):
        outcome += " The service sees that at its next start: run `symhive down`."
    click.echo(outcome)
