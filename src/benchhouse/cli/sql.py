"""`bench sql`."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BenchError
from ..rendering.tables import Row, RowFormat, fetch, write_rows
from .options import Db, file_or_stdout
from .streams import stop_when_reader_leaves

_BY_SUFFIX = {".csv": RowFormat.CSV, ".json": RowFormat.JSON, ".md": RowFormat.MARKDOWN}

Query = Annotated[str, typer.Argument(metavar="QUERY", help="SQL, a file of it, or - for standard input.")]
OutFormat = Annotated[
    RowFormat | None, typer.Option("--format", case_sensitive=False, help="Default: by --out's suffix, else table.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=file_or_stdout, help="Write here; .parquet gives Parquet.")
]


def command(
    query: Query = "-",
    form: OutFormat = None,
    out: Out = None,
    db: Db = None,
) -> None:
    """Query the warehouse, read-only.

    \b
    Examples:
      bench sql 'SELECT benchmark, metric, value, unit FROM results'
      bench sql slowest.sql --out slowest.parquet
    """
    from .. import querying
    from ..project import Project

    stop_when_reader_leaves()
    project = Project.find(db)
    if out and _is_warehouse(out, project.db):
        raise BenchError(f"--out {out} is the warehouse itself. Choose another file.")
    sql = query_text(query)
    if out and out.suffix.lower() == ".parquet" and form is None:
        import pyarrow.parquet

        pyarrow.parquet.write_table(querying.query(sql, db=db), out)
        return
    with querying.executed(project, sql) as result:
        put_rows(*fetch(result), form, out)


def put_rows(columns: Sequence[str], rows: Iterable[Row], form: RowFormat | None, out: Path | None) -> None:
    if out is None:
        write_rows(columns, rows, form or RowFormat.TABLE, sys.stdout)
    else:
        with open(out, "w", encoding="utf-8", newline="") as stream:
            write_rows(columns, rows, form or _BY_SUFFIX.get(out.suffix.lower(), RowFormat.TABLE), stream)


def _is_warehouse(out: Path, db: Path) -> bool:
    is_same = out.exists() and db.exists() and out.samefile(db)
    return is_same or os.path.realpath(out) == os.path.realpath(db) + ".wal"


def query_text(query: str) -> str:
    import webencodings

    if query == "-":
        if sys.stdin.isatty():
            raise BenchError("Give a query, a file of SQL, or SQL on standard input.")
        data = sys.stdin.buffer.read()
    elif os.path.isfile(query) or (query.endswith(".sql") and " " not in query):
        data = Path(query).read_bytes()
    else:
        return query
    return str(webencodings.decode(data, "utf-8")[0])
