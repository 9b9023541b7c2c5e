"""`bench remove`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import BenchError
from ..rendering.numbers import counted, scaled
from ..rendering.tables import RowFormat, write_rows
from .options import Db, Format, say

if TYPE_CHECKING:
    from ..removal import Removal


def command(
    selectors: Annotated[
        list[str], typer.Argument(metavar="SELECTOR", help="A run name, path, commit, label=value, baseline or id.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would go, and remove nothing.")] = False,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Delete whole runs, and shrink the warehouse. Their files are left alone, and stay out until `load --force`.

    \b
    Examples:
      bench remove logs/2025-11-03/
      bench remove machine=old-laptop --yes
    """
    from ..removal import RemovedRun, remove

    def confirm(removal: Removal) -> bool:
        write_rows(RemovedRun._fields, removal.runs, form, sys.stdout)
        sys.stdout.flush()
        if any(run.baselines for run in removal.runs):
            say("The baselines listed lose these runs.")
        if dry_run or yes:
            return not dry_run
        if not sys.stdin.isatty():
            raise BenchError(f"This would remove {_amount(removal)}. Nothing was removed: pass --yes to go ahead.")
        return typer.confirm(f"Remove {_amount(removal)}?", err=True)

    removal = remove(selectors, db=db, confirm=confirm)
    if removal.written:
        before, after = scaled(removal.bytes_before, "B", 3), scaled(removal.bytes_after, "B", 3)
        say(f"Removed {_amount(removal)}. The warehouse went from {before} to {after}.")
    elif dry_run:
        say(f"Would remove {_amount(removal)}.")
    else:
        raise BenchError("Nothing was removed.")


def _amount(removal: Removal) -> str:
    return f"{counted(len(removal.runs), 'run')} with {counted(removal.samples, 'sample')}"
