"""Running a user's SQL on the warehouse, read-only."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from .errors import BenchError
from .project import Project, StrPath
from .warehouse import access
from .warehouse.connection import one_line as one_line

if TYPE_CHECKING:
    import pyarrow as pa

Parameters = Sequence[object] | Mapping[str, object] | None


def query(sql: str, parameters: Parameters = None, *, db: StrPath | None = None) -> pa.Table:
    """Run SQL, with `?` or `$name` standing for `parameters`, and return the last statement's rows."""
    with executed(Project.find(db), sql, parameters) as result:
        return result.to_arrow_table()


@contextmanager
def executed(project: Project, sql: str, parameters: Parameters = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the query's rows waiting. Errors, also while fetching, become one line."""
    with access.read(project) as con:
        try:
            if not con.extract_statements(sql):
                raise BenchError("The query is empty.")
            yield con.execute(sql, parameters)
        except duckdb.Error as error:
            raise BenchError(one_line(error)) from None
