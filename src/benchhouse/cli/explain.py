"""`bench explain`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ..rendering.escape import for_terminal
from ..rendering.names import place
from ..rendering.numbers import counted, scaled
from ..rendering.tables import RowFormat, write_rows
from .options import Db, Format, Metrics, Run, pairs, say

if TYPE_CHECKING:
    from ..tracing import Trace

_LISTED = 20
_RESULT_COLUMNS = "run_id", "run", "series_id", "benchmark", "params", "metric", "unit", "basis"


def command(
    benchmark: Annotated[str, typer.Argument(metavar="BENCHMARK", help="A name, or a pattern with * and ?.")],
    run: Run = None,
    metric: Metrics = None,
    where: Annotated[
        list[str] | None, typer.Option("--where", metavar="KEY=VALUE", help="Only this param or label. Repeatable.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Do not shorten a long table.")] = False,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Trace results to their samples and source lines.

    \b
    Examples:
      bench explain resnet50 --metric latency --where device=GPU
      bench explain 'Parse*' --run 4f2a9c1 --format csv
    """
    from ..tracing import Sample, explain

    limit = _LISTED if form is RowFormat.TABLE and not everything else None
    found = explain(benchmark, run=run, metric=metric, where=pairs("--where", where), limit=limit, db=db)
    if form is RowFormat.TABLE:
        for trace in found.results[:limit]:
            _print_trace(trace)
        if limit and len(found.results) > limit:
            say(f"... and {len(found.results) - limit:,} more results: narrow with --metric or --where, or pass --all.")
    else:
        rows = (
            [*(getattr(trace, column) for column in _RESULT_COLUMNS), trace.value, *sample]
            for trace in found.results
            for sample in trace.samples
        )
        write_rows([*_RESULT_COLUMNS, "result", *Sample._fields], rows, form, sys.stdout)
    for each in found.problems[:limit]:
        say(f"{place(each.path, each.line)}: {each.severity}: {each.message}")
    for path in found.unavailable[:limit]:
        say(f"{path}: gone or changed since it was loaded, so its lines are not shown.")


def _print_trace(trace: Trace) -> None:
    print(for_terminal(f"{trace.benchmark} {trace.params} {trace.metric}, in {trace.run}"))
    if trace.basis is None:
        print("No result: there are no raw values, and no summary of their middle.")
    else:
        print(for_terminal(f"Result: {scaled(trace.value, trace.unit, 6)}, {_derivation(trace, trace.basis)}"))
    rows = [
        (
            "yes" if each.used else "",
            each.raw_value,
            each.raw_unit,
            each.kind if each.statistic == "value" else each.statistic,
            place(each.path, each.line),
            each.source and each.source.expandtabs(1),
        )
        for each in trace.samples
    ]
    write_rows(("used", "printed", "unit", "kind", "from", "line"), rows, RowFormat.TABLE, sys.stdout)
    if trace.total_samples > len(rows):
        print(f"... and {trace.total_samples - len(rows):,} more samples: --all lists them.")
    print()


def _derivation(trace: Trace, basis: str) -> str:
    if not basis.startswith("reported_"):
        return f"the median of {counted(trace.n or 0, basis.removesuffix('s'))}"
    used = sum(each.used for each in trace.samples)
    statistic = basis.removeprefix("reported_")
    return f"the {statistic} that the tool reported" if used == 1 else f"the median of the reported {statistic}s"
