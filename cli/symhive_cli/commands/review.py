import json
import signal
import sys
import traceback
from pathlib import Path

import click

from symhive.base.errors import SymhiveError

COULD_NOT_REVIEW = 2
EXIT_CODES = {"passes": 0, "breaks": 1, "incomplete": COULD_NOT_REVIEW}


@click.command()
@click.option(
    "--base",
    default="",
    metavar="REF",
    help="Review all since HEAD parted from this.  [default: the pull request's target in CI, else the main branch]",
)
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "json", "sarif"]), default="text", show_default=True
)
def review(base: str, form: str) -> None:
    """Say what this checkout's change breaks, what is risky, and which tests to run.

    It exits with 1 if something is proven to break, with 2 if it could not review, and otherwise with 0.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Python and click end with 1 after any failure, which would read as "something breaks".
    code = COULD_NOT_REVIEW
    try:
        code = _print_review(base.strip(), form)
    except (SymhiveError, OSError) as error:
        click.echo(f"symhive: {error}", err=True)
    except KeyboardInterrupt:
        click.echo("symhive: The review was interrupted.", err=True)
    except Exception:
        traceback.print_exc()
    finally:
        sys.exit(code)


def _print_review(base: str, form: str) -> int:
    """Returns the exit code."""
    from msgspec import to_builtins

    from symhive.features.changes.report_sarif import as_sarif
    from symhive.features.changes.report_text import as_markdown, as_text
    from symhive_cli.review.asking import review_of
    from symhive_cli.review.base import checkout_of, find_base

    checkout = checkout_of(Path.cwd())
    report = review_of(checkout, find_base(checkout, base))
    if form in ("json", "sarif"):
        click.echo(json.dumps(as_sarif(report) if form == "sarif" else to_builtins(report), indent=2))
    else:
        # Always UTF-8: the code page of a pipe on Windows cannot spell every path.
        click.echo((as_markdown(report) if form == "markdown" else as_text(report)).encode())
    return EXIT_CODES[report.verdict]
