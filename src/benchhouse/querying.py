"""Running a user's SQL on the warehouse, read-only."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from .errors import BenchError, suggest
from .project import Project, StrPath
from .warehouse import access
from .warehouse.connection import one_line

if TYPE_CHECKING:
    import pyarrow as pa

Parameters = Sequence[object] | Mapping[str, object] | None

# A read-only connection can still write files, the warehouse among them. These are the words that do it. A
# statement's type is no guide, since EXPLAIN ANALYZE, a PIVOT or a WITH clause can hide a COPY.
_WRITING_WORDS = {
    "COPY ... TO": {"copy", "to"},
    "EXPORT DATABASE": {"export", "database"},
    "IMPORT DATABASE": {"import", "database"},
    "ATTACH": {"attach"},
    "import_database": {"pragma", "import_database"},
    "json_execute_serialized_sql": {"json_execute_serialized_sql"},
}
# Other settings are locked, because some name a file to write a log or a profile to.
_FREE_SETTINGS = ["TimeZone", "threads", "memory_limit", "max_memory", "default_null_order", "default_order"]
_WORD = re.compile(rb'"(?:import_database|json_execute_serialized_sql)"|\w+', re.IGNORECASE)


def query(sql: str, parameters: Parameters = None, *, db: StrPath | None = None) -> pa.Table:
    """Run SQL, with `?` or `$name` standing for `parameters`, and return the last statement's rows."""
    with _ready_for(Project.find(db), sql) as con:
        relation = con.sql(sql, params=parameters)
        if relation is None:
            raise BenchError("The last statement gives no rows. End the query with a SELECT.")
        return relation.to_arrow_table()


@contextmanager
def executed(project: Project, sql: str, parameters: Parameters = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the query's rows waiting."""
    with _ready_for(project, sql) as con:
        yield con.execute(sql, parameters)


@contextmanager
def _ready_for(project: Project, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection on which `sql` can do no harm. Errors, also while fetching, become one line."""
    with access.read(project) as con:
        try:
            statements = con.extract_statements(sql)
            if not statements:
                raise BenchError("The query is empty.")
            for statement in statements:
                _refuse_writing(statement.query)
            con.execute(f"SET allowed_configs = {_FREE_SETTINGS}; SET lock_configuration = true")
            yield con
        except duckdb.Error as error:
            raise BenchError(_explained(error, project, sql)) from None


def _refuse_writing(statement: str) -> None:
    text = statement.encode()
    starts = (_WORD.match(text, offset) for offset, _ in duckdb.tokenize(statement))
    words = {match[0].decode().strip('"').lower() for match in starts if match}
    for name, needed in _WRITING_WORDS.items():
        if needed <= words:
            raise BenchError(f"Queries are read-only, so {name} is not allowed. `bench sql --out FILE` saves the rows.")


def _explained(error: duckdb.Error, project: Project, sql: str) -> str:
    """DuckDB suggests its own system tables for a misspelt view, and nothing for a column after a dot."""
    message = one_line(error)
    if "read-only mode" in message:
        return "Queries are read-only. `bench remove` deletes runs, and `bench views sync` installs your own views."
    table = re.search(r"Table with name (.+?) does not exist", message)
    column = re.search(r'does not have a column named "(.+?)"$', message)
    if not table and not column:
        return message
    with access.read(project) as con:
        names = con.execute("SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal").fetchall()
    if column:
        mentioned = set(re.findall(r"\w+", sql.lower()))
        return message + "." + suggest(column[1].lower(), {name for view, name in names if view in mentioned})
    assert table
    near = suggest(table[1].strip('"').lower(), {view for view, _ in names})
    return f"There is no view or table named {table[1]}.{near or ' `bench views list` names them all.'}"
