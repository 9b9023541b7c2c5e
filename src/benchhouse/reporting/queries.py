"""The queries of a report: their rows, their errors, and the view versions behind them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from operator import itemgetter
from pathlib import Path
from typing import Any

import duckdb

from ..errors import BenchError
from ..rendering import tables
from ..rendering.names import place
from ..rendering.tables import Record
from ..warehouse import catalog, view_files
from ..warehouse.connection import error_line, one_line

BUILT_IN = Path(str(files("benchhouse.reports")))
_COMMENT = re.compile(r"--[^\n]*")
_NAMED = re.compile(r"\b(\w+_v\d+)\b|\b(?:from|join)\s+(\w+)\b(?<!\d)")


class Query(Sequence[Record]):
    """The rows of one `.sql` file. It runs when they are first used, so text output skips the queries of charts."""

    def __init__(self, con: duckdb.DuckDBPyConnection, path: Path) -> None:
        self.con, self.path = con, path

    @cached_property
    def sql(self) -> str:
        return self.path.read_text("utf-8-sig", "replace")

    @cached_property
    def table(self) -> tuple[list[str], list[tables.Row]]:
        return self.run()

    def run(self) -> tuple[list[str], list[tables.Row]]:
        """The column names and the rows."""
        try:
            if not self.con.extract_statements(self.sql):
                raise BenchError(f"{self.path}: the query is empty.")
            columns, rows = tables.fetch(self.con.execute(self.sql))
            return columns, list(rows)
        except duckdb.Error as error:
            line = error_line(error)
            where = place(self.path, line)
            raise BenchError(f"{where}: {one_line(error)}") from None

    @cached_property
    def records(self) -> list[Record]:
        return tables.as_records(*self.table)

    def by(self, *columns: str) -> dict[Any, list[Record]]:
        """The rows for each value of a column, or of several as a tuple, in the query's order."""
        groups: dict[Any, list[Record]] = {}
        key = itemgetter(*columns)
        for record in self.records:
            groups.setdefault(key(record), []).append(record)
        return groups

    def __getitem__(self, index: Any) -> Any:
        return self.records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.table[1])


def views_behind(con: duckdb.DuckDBPyConnection, queries: Iterable[Query]) -> list[str]:
    """The versioned views and macros that these queries read, directly or through others.

    Names are matched as text, because importing the SQL parser and parsing the views outlasts most reports.
    """
    installed = catalog.installed(con)
    newest = view_files.newest(installed.values())
    found: set[str] = set()
    pending = [query.sql for query in queries]
    while pending:
        names = {
            exact or newest.get(alias, "") for exact, alias in _NAMED.findall(_COMMENT.sub("", pending.pop()).lower())
        }
        pending += [installed[name].sql for name in names & installed.keys() - found]
        found |= names & installed.keys()
    return sorted(found)
