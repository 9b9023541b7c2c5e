"""`bench sql`."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TextIO

import typer

from ..errors import BenchError
from ..rendering.tables import RowFormat, fetch, write_rows
from .options import Db, file_or_stdout
from .streams import stop_when_reader_leaves

if TYPE_CHECKING:
    import pyarrow as pa

_PARQUET = "parquet"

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
      bench sql 'SELECT run_id, benchmark, params, metric, value, unit FROM results'
      bench sql slowest.sql --out slowest.parquet
    """
    from .. import querying
    from ..project import Project

    stop_when_reader_leaves()
    sql = query_text(query)
    with destination(form, out) as to:
        if to.form:
            with querying.executed(Project.find(db), sql) as result:
                write_rows(*fetch(result), to.form, to.stream)
        else:
            to.write_parquet(querying.query(sql, db=db))


class Destination(NamedTuple):
    stream: TextIO
    form: RowFormat | None
    """None for Parquet."""

    def write_parquet(self, table: "pa.Table") -> None:
        import pyarrow.parquet

        pyarrow.parquet.write_table(table, self.stream.buffer)


@contextmanager
def destination(form: RowFormat | None, out: Path | None) -> Iterator[Destination]:
    """Where rows go. A file is checked before the query runs, and replaced only once it has given every row."""
    if out is None:
        yield Destination(sys.stdout, form or RowFormat.TABLE)
        return
    from ..rendering.outputs import format_of
    from ..rendering.publishing import refuse_database, replacing

    refuse_database(out)
    name = form or format_of(out, [*RowFormat, _PARQUET])
    with replacing(out) as file, io.TextIOWrapper(file, "utf-8", newline="") as stream:
        yield Destination(stream, None if name == _PARQUET else RowFormat(name))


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
