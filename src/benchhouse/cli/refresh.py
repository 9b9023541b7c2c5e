"""`bench refresh`."""

from typing import Annotated

import typer

from ..rendering.numbers import counted
from .load import list_problems
from .options import Db, say


def command(
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Default: sources in bench.toml.")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Say what was loaded and written.")] = False,
    db: Db = None,
) -> None:
    """Load what is new and render the reports of bench.toml. Made for schedules: silent when all is well.

    \b
    Examples:
      bench refresh
      bench refresh logs/ --verbose
    """
    from ..reporting.schedule import refresh

    done = refresh(paths or (), db=db)
    if done.load and (verbose or not done.load.ok):
        list_problems(done.load.problems)
    if verbose:
        say(f"Loaded {counted(done.load.count('loaded') if done.load else 0, 'file')}.")
        for path in done.written:
            say(f"Wrote {path}")
    for error in done.errors:
        say(error)
    raise typer.Exit(2 if done.errors else 1 if done.load and not done.load.ok else 0)
