"""`bench status`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..rendering.escape import for_terminal
from ..rendering.numbers import counted, scaled
from ..rendering.tables import RowFormat, write_rows
from .options import Db, Format

if TYPE_CHECKING:
    from ..health import Status


def command(
    quick: Annotated[bool, typer.Option("--quick", help="Skip the integrity check, which reads every view.")] = False,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Say what the warehouse holds and whether it is sound. Exits with 1 if the integrity check fails.

    \b
    Examples:
      bench status
      bench status --quick --format json
    """
    from ..health import status

    found = status(db=db, check=not quick)
    if form is RowFormat.TABLE:
        for title, text in _lines(found):
            print(f"{title:<11}{for_terminal(text)}")
    else:
        write_rows(list(vars(found)), [list(vars(found).values())], form, sys.stdout)
    raise typer.Exit(1 if found.faults else 0)


def _lines(found: Status) -> Iterator[tuple[str, str]]:
    yield "Warehouse", f"{found.path} ({scaled(found.size_bytes, 'B', 3)}, format {found.format})"
    yield "Files", f"{found.files:,} loaded, {found.skipped_files:,} skipped, {found.failed_files:,} unreadable"
    period = f", from {found.first_run_at:%Y-%m-%d} to {found.last_run_at:%Y-%m-%d}" if found.runs else ""
    yield "Runs", f"{found.runs:,}{period}"
    for loader, runs in found.runs_by_loader.items():
        yield "", f"  {loader}: {runs:,}"
    yield "Numbers", f"{counted(found.samples, 'sample')} in {counted(found.series, 'series')}"
    yield "Last load", f"{found.last_load_at:%Y-%m-%d %H:%M:%S} UTC" if found.last_load_at else "never"
    listing = "; list them with: bench sql 'FROM problems'" if found.errors or found.warnings else ""
    yield "Problems", f"{counted(found.errors, 'error')}, {counted(found.warnings, 'warning')}{listing}"
    state = "up to date" if found.is_current else "not up to date: run `bench views sync`"
    yield "Views", f"{found.views:,} views and macros, {found.own_views:,} of them yours; {state}"
    if found.faults is None:
        yield "Integrity", "not checked"
    elif not found.faults:
        yield "Integrity", "ok: every grain is unique, and no row is orphaned"
    else:
        yield "Integrity", counted(len(found.faults), "fault")
        yield from (("", f"  {fault}") for fault in found.faults)
