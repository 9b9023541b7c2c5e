"""`bench spark`."""

import shlex
import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..rendering.tables import RowFormat, write_rows
from . import load as local_load
from . import sql as local_sql
from .options import Format, pairs

app = typer.Typer(
    help="The same loaders and views on a Spark cluster, over an export.", no_args_is_help=True, rich_markup_mode=None
)

Export = Annotated[str, typer.Option("--export", metavar="DIR", envvar="BENCH_EXPORT", help="A folder or URI.")]
Master = Annotated[str | None, typer.Option(metavar="URL", help="Default: Spark's own setting, else local[*].")]
Conf = Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="A Spark setting. Repeatable.")]
Db = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="Use this warehouse's bench.toml and sql/. It is not opened."),
]


@app.callback()
def _before_command(context: typer.Context, db: Db = None) -> None:
    from ..spark.session import require

    if not {"-h", "--help"} & set(sys.argv):
        require()
    if db and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db}}


@app.command("load")
def load(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files, folders or archives.")],
    export: Export,
    master: Master = None,
    conf: Conf = None,
    loader: local_load.LoaderName = None,
    run: local_load.Run = None,
    commit: local_load.Commit = None,
    branch: local_load.Branch = None,
    time: local_load.Time = None,
    label: local_load.Labels = None,
    git: local_load.Git = None,
    strict: local_load.Strict = False,
    force: local_load.Force = False,
    db: Db = None,
) -> None:
    """Load logs into an export. The executors must see both at the same paths as this machine.

    \b
    Examples:
      bench spark load /mnt/logs --export /mnt/export --master spark://head:7077
    """
    from ..spark.loading import spark_load

    summary = spark_load(
        paths, export, master=master, conf=pairs("--conf", conf), loader=loader, run=run, commit=commit,
        branch=branch, time=time, labels=pairs("--label", label), git=git, strict=strict, force=force, db=db,
    )  # fmt: skip
    local_load.conclude(
        summary, strict=strict, next_step=f"bench spark sql --export {shlex.quote(export)} 'FROM results LIMIT 10'"
    )


@app.command("sql")
def sql(
    export: Export,
    query: local_sql.Query = "-",
    master: Master = None,
    conf: Conf = None,
    form: local_sql.OutFormat = None,
    out: local_sql.Out = None,
    db: Db = None,
) -> None:
    """Query an export's tables and views, in Spark's SQL.

    \b
    Examples:
      bench spark sql --export /mnt/export 'SELECT benchmark, max(value) FROM results GROUP BY 1'
    """
    from ..spark import session
    from ..spark.views import spark_views

    text = local_sql.query_text(query)
    with local_sql.destination(form, out) as to:
        frame = spark_views(export, master=master, conf=pairs("--conf", conf), db=db).sql(text)
        with session.explained("The query failed"):
            table = frame.toArrow()
        if to.form:
            batches = (zip(*(each.to_pylist() for each in batch.columns), strict=True) for batch in table.to_batches())
            write_rows(table.column_names, chain.from_iterable(batches), to.form, to.stream)
        else:
            to.write_parquet(table)


@app.command("views")
def views(
    export: Export, master: Master = None, conf: Conf = None, form: Format = RowFormat.TABLE, db: Db = None
) -> None:
    """List which views run on Spark, and why any is refused.

    \b
    Examples:
      bench spark views --export /mnt/export
    """
    from ..spark.views import spark_views

    outcomes = spark_views(export, master=master, conf=pairs("--conf", conf), db=db).register()
    rows = [(view, "refused" if reason else "runs", reason) for view, reason in outcomes.items()]
    write_rows(("view", "on_spark", "reason"), rows, form, sys.stdout)
