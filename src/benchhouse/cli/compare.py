"""`bench compare`."""

import sys
from typing import Annotated

import typer

from ..errors import BenchError
from ..rendering.tables import RowFormat, fetch, write_rows
from .load import LoaderName
from .options import Db, Format, Metrics, pairs, percentage, say
from .streams import wants_colour

Patterns = list[str] | None


def command(
    base: Annotated[str | None, typer.Argument(metavar="BASE", help="A file, a folder or a selector.")] = None,
    new: Annotated[str | None, typer.Argument(metavar="NEW", help="The same, for the side to judge.")] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="PCT", parser=percentage, help="Smallest change that counts. Default: bench.toml, else 5."
        ),
    ] = None,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit with 1 if anything regressed, failed or vanished.")
    ] = False,
    allow_removed: Annotated[bool, typer.Option("--allow-removed", help="Let benchmarks vanish.")] = False,
    benchmark: Annotated[Patterns, typer.Option(metavar="PATTERN", help="Only these benchmarks. Repeatable.")] = None,
    metric: Metrics = None,
    where: Annotated[
        Patterns, typer.Option("--where", metavar="KEY=VALUE", help="Only this param or label. Repeatable.")
    ] = None,
    ignore: Annotated[Patterns, typer.Option(metavar="PARAM", help="Pair series whatever this is. Repeatable.")] = None,
    by: Annotated[str | None, typer.Option(metavar="KEY", help="Compare along a param or label of one side.")] = None,
    base_value: Annotated[str | None, typer.Option("--base", metavar="VALUE", help="With --by: the base.")] = None,
    new_value: Annotated[str | None, typer.Option("--new", metavar="VALUE", help="With --by: only this.")] = None,
    geomeans: Annotated[bool, typer.Option("--geomeans", help="Print one row a metric, not one a series.")] = False,
    loader: LoaderName = None,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Compare two sets of results. Files need no warehouse, and are not stored.

    \b
    Examples:
      bench compare old.txt new.txt
      bench compare main pr/ --fail-on-regression --format markdown
      bench compare 4f2a9c1..b81d07e
      bench compare results/ --by backend --base eager
    """
    from ..comparing import layout
    from ..comparing.comparison import Request, compared
    from ..project import Project
    from ..selectors import range_ends

    if by and new:
        raise BenchError("--by compares within one file, folder or selector. Give one, or none for the latest results.")
    if not by and (base_value or new_value):
        raise BenchError("--base and --new are values of the param or label that --by names.")
    if base and not (new or by) and (ends := range_ends(base)):
        base, new = ends
    if base == new == "-":
        raise BenchError("Standard input can be only one of the sides.")
    request = Request(
        base=base_value if by else base,
        new=new_value if by else new,
        by=by,
        within=base if by else None,
        threshold=threshold,
        benchmarks=benchmark or (),
        metrics=metric or (),
        where=pairs("--where", where),
        ignore=ignore or (),
        allow_removed=allow_removed,
        loader=loader,
    )
    with compared(Project.find(db), request) as (con, outcome):
        if geomeans or form in (RowFormat.CSV, RowFormat.JSON):
            write_rows(*fetch(con.execute(f"FROM {'geomeans' if geomeans else 'compared'}")), form, sys.stdout)
            sys.stdout.flush()
            say("\n".join(layout.context(outcome)))
        elif form is RowFormat.MARKDOWN:
            sys.stdout.write(layout.as_markdown(con, outcome))
        else:
            sys.stdout.write(layout.as_text(con, outcome, wants_colour()))
    if outcome.unread or (fail_on_regression and outcome.failing):
        raise typer.Exit(1)
    raise typer.Exit(0 if (outcome.directed if fail_on_regression else outcome.matched) else 3)
