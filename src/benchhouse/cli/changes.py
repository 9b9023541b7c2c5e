"""`bench changes`."""

import sys
from typing import Annotated

import typer

from ..rendering.numbers import counted
from ..rendering.tables import RowFormat, fetch, write_rows
from .options import Db, Format, Metrics, percentage, say

Benchmark = Annotated[str | None, typer.Argument(metavar="BENCHMARK", help="A name, or a pattern with * and ?.")]
Branch = Annotated[str | None, typer.Option(metavar="NAME", help="Only this branch.")]
Machine = Annotated[str | None, typer.Option(metavar="NAME", help="Only this machine label.")]


def command(
    benchmark: Benchmark = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="A date, a span such as 30d, or a commit or run.")
    ] = None,
    metric: Metrics = None,
    branch: Branch = None,
    machine: Machine = None,
    threshold: Annotated[float, typer.Option(metavar="PCT", parser=percentage, help="Leave out smaller changes.")] = 0,
    everything: Annotated[bool, typer.Option("--all", help="Also list what is acknowledged or muted.")] = False,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit with 1 if a step or drift for the worse stands.")
    ] = False,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """List where performance changed, by commit range and worst first.

    \b
    Examples:
      bench changes --since 30d
      bench changes 'parse/*' --branch main --fail-on-regression
    """
    from ..history.changes import MIN_POINTS, Review
    from ..history.layout import describe
    from ..history.scope import Scope
    from ..project import Project
    from ..warehouse import access

    project = Project.find(db)
    with access.read(project) as con:
        review = Review(con, project, Scope(benchmark, metric, branch, machine), since, threshold, everything)
        is_rows = form in (RowFormat.CSV, RowFormat.JSON)
        if is_rows:
            write_rows(*fetch(con.execute(review.changes_sql())), form, sys.stdout)
        else:
            sys.stdout.write(describe(review, markdown=form is RowFormat.MARKDOWN))
        can_judge, newest = review.can_judge(), review.newest_run_at()
        still_open, decided = review.count("status = 'open'"), review.count("status <> 'open'")
        regressions = review.count("fails_gate")
        # The rows leave drift out, so there it is looked for only if it decides the gate.
        drifts = review.all_drifts if not is_rows or (fail_on_regression and not regressions) else []
    drifting = sum(each["fails_gate"] for each in drifts)
    decided += sum(each["status"] != "open" for each in drifts)
    if not can_judge:
        say(f"No history has the {MIN_POINTS} points that it takes to see a change. Runs of one commit are one point.")
        raise typer.Exit(3 if fail_on_regression else 0)
    counts = [f"{counted(still_open, 'open change')} ({counted(regressions, 'standing regression')})"]
    counts += [counted(drifting, "regressed drift")] if drifting else []
    say(f"{', '.join(counts)}, {decided:,} acknowledged or muted. Newest run: {newest:%Y-%m-%d}.")
    if regressions:
        say("To accept a range: bench ack --at COMMIT_OR_RUN --reason TEXT")
    if drifting and is_rows:
        say("These rows leave drift out. To list it: bench changes --format table")
    if drifting:
        say("To accept a drift: bench ack BENCHMARK --reason TEXT")
    raise typer.Exit(1 if (regressions or drifting) and fail_on_regression else 0)
