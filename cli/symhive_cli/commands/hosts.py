"""The git hosts, and the owners that are followed."""

import click


@click.group()
def hosts() -> None:
    """Show the git hosts and the owners that are followed."""


@hosts.command("list")
def list_hosts() -> None:
    """List the hosts, each with its followed owners."""
    from symhive_cli.client import Client

    found = Client.find().request("GET", "/v1/hosts")
    for host in found["hosts"]:
        click.echo(f"{host['url']}  {host['kind']}  login: {host['login']}  repositories: {host['repos']}")
    for owner in found["owners"]:
        click.echo(
            f"{owner['host']}/{owner['owner']}  {owner['state']}  {owner['indexed']} of {owner['wanted']} indexed"
        )
        if owner["error"]:
            click.echo(f"  {owner['error']}")
        if owner["missing"]:
            click.echo(f"  Not indexed: {', '.join(owner['missing'])}. `symhive index URL` gives the cause.")


@hosts.command()
@click.argument("owner")
def unfollow(owner: str) -> None:
    """Stop adding and removing an owner's repositories. Those that are indexed stay current."""
    from symhive.base.errors import NotFoundError
    from symhive_cli.client import Client

    client, typed = Client.find(), owner.rstrip("/*").lower()
    followed = {f"{each['host']}/{each['owner']}": each for each in client.request("GET", "/v1/hosts")["owners"]}
    meant = [
        url
        for url, each in followed.items()
        if typed in (url.lower(), url.lower().partition("://")[2], each["owner"].lower())
    ]
    if len(meant) != 1:
        choices = ", ".join(meant or followed)
        raise NotFoundError(f"Give one of the followed owners: {choices}." if choices else "No owner is followed.")
    client.request("DELETE", f"/v1/owners/{followed[meant[0]]['id']}")
    click.echo(f"{meant[0]} is no longer followed.")
