"""`bench ack`."""

import sys
from typing import Annotated

import typer

from ..errors import BenchError
from ..rendering.numbers import counted
from ..rendering.tables import RowFormat, fetch, write_rows
from .changes import Benchmark, Branch, Machine
from .options import Db, Format, Metrics, say


def command(
    benchmark: Benchmark = None,
    at: Annotated[
        str | None, typer.Option(metavar="SELECTOR", help="Only changes that begin at this commit, range or run.")
    ] = None,
    reason: Annotated[str, typer.Option("--reason", "-m", metavar="TEXT", help="Why. Required.")] = "",
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Mute the pattern until a date, or for a span such as 2w.")
    ] = None,
    metric: Metrics = None,
    branch: Branch = None,
    machine: Machine = None,
    listing: Annotated[bool, typer.Option("--list", help="List the decisions.")] = False,
    undo: Annotated[list[int] | None, typer.Option(metavar="ID", help="Withdraw a decision. Repeatable.")] = None,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Accept level changes and drift, or mute benchmarks for a while.

    \b
    Examples:
      bench ack --at 4f2a9c1 --reason 'the price of bounds checks'
      bench ack 'disk/*' --until 2w --reason 'the runner has a failing disk'
      bench ack --list
    """
    from ..history import decisions
    from ..project import Project
    from ..querying import executed

    if (listing or undo) and any((benchmark, at, reason, until, metric, branch, machine, listing and undo)):
        raise BenchError("--list and --undo each stand alone: leave out the pattern and the other options.")
    if listing:
        with executed(Project.find(db), decisions.LISTING) as result:
            write_rows(*fetch(result), form, sys.stdout)
    elif undo:
        decisions.withdraw(undo, db=db)
        say(f"Withdrew {counted(len(set(undo)), 'decision')}.")
    elif until:
        if at or not benchmark:
            raise BenchError("--until mutes a pattern, such as 'disk/*' or '*', and cannot be used with --at.")
        end = decisions.mute(
            benchmark, until=until, reason=reason, metric=metric, branch=branch, machine=machine, db=db
        )
        say(f"Muted {benchmark} until {end:%Y-%m-%d %H:%M} UTC.")
    else:
        count = decisions.acknowledge(
            benchmark, reason=reason, at=at, metric=metric, branch=branch, machine=machine, db=db
        )
        say(f"Acknowledged {counted(count, 'change')}.")
