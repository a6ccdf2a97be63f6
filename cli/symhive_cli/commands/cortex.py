import click


@click.command("import-cortex")
@click.option("--namespace", default="", help="Only this namespace of Cortex.")
@click.option("--rest-into", default="", metavar="REPO", help="The repository for memories that fit no other.")
def import_cortex(**options: str) -> None:
    """Copy the memories of Firekeep's Cortex to the indexed repositories that they are about."""
    from symhive_cli.client import Client

    done = Client.find().request("POST", "/v1/cortex/import", options)
    click.echo(f"Imported: {sum(done['imported'].values()):,}")
    for repo, count in done["imported"].items():
        click.echo(f"  {repo}: {count:,}")
    for name, words in (
        ("known", "Already here, or deleted here: {:,}"),
        ("unplaced", "Left, as they fit no one repository: {:,}. Index theirs and repeat this, or pass --rest-into."),
        ("others", "Left, as no agent recorded them (documents, mail, summaries): {:,}"),
    ):
        if done[name]:
            click.echo(words.format(done[name]))
