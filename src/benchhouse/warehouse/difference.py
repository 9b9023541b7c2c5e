"""How two versions of a view differ, in their SQL and in the rows that they give."""

from collections.abc import Mapping
from difflib import unified_diff
from typing import NamedTuple

import duckdb

from ..errors import BenchError
from ..project import Project
from . import catalog, view_files
from .connection import identifier, one_line
from .inspection import resolve
from .view_files import ViewFile

_INEXACT = ("DOUBLE", "FLOAT", "DECIMAL")
_NUMERIC = (*_INEXACT, "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")


class RowDifference(NamedTuple):
    """Rows are compared on the columns that both versions have."""

    old_rows: int
    new_rows: int
    same: int
    changed: int
    """Rows with the same grain and other values. Always 0 unless both versions declare the same grain."""
    only_old: int
    only_new: int
    columns_added: list[str]
    columns_removed: list[str]


def pair(con: duckdb.DuckDBPyConnection, project: Project, old: str, new: str | None) -> tuple[ViewFile, ViewFile]:
    """Two named versions. One name stands for that version and its edited file, else it and the one before it."""
    installed = catalog.installed(con)
    own = view_files.own(project)
    known = own | installed
    first = resolve(known, old)
    if new:
        return first, resolve(known, new)
    if first.name in own and own[first.name].sql != first.sql:
        return first, own[first.name]
    earlier = [each for each in known.values() if each.alias == first.alias and each.version < first.version]
    if not earlier:
        raise BenchError(f"{first.name} has no earlier version, and no edited file. Name two views to compare them.")
    return max(earlier, key=lambda each: each.version), first


def sql_difference(old: ViewFile, new: ViewFile) -> list[str]:
    return list(unified_diff(old.sql.splitlines(), new.sql.splitlines(), old.path, new.path, lineterm=""))


def row_difference(con: duckdb.DuckDBPyConnection, old: ViewFile, new: ViewFile) -> RowDifference:
    old_types, new_types = _as_view(con, "old_version", old), _as_view(con, "new_version", new)
    shared = [name for name in old_types if name in new_types]
    grain = [name.lower() for name in old.grain]
    if set(grain) != {name.lower() for name in new.grain} or not set(grain) <= set(shared):
        grain = []
    cells = ", ".join(_comparable(name, old_types, new_types) for name in shared)
    keys = ", ".join(map(identifier, grain))
    changed = f"SELECT {keys} FROM only_old INTERSECT ALL SELECT {keys} FROM only_new" if grain else "SELECT 1 LIMIT 0"
    try:
        [(old_rows, new_rows, only_old, only_new, paired)] = con.execute(
            f"""WITH old_rows AS MATERIALIZED (SELECT {cells or "'old'"} FROM old_version),
                new_rows AS MATERIALIZED (SELECT {cells or "'new'"} FROM new_version),
                only_old AS (FROM old_rows EXCEPT ALL FROM new_rows),
                only_new AS (FROM new_rows EXCEPT ALL FROM old_rows)
                SELECT (SELECT count(*) FROM old_rows), (SELECT count(*) FROM new_rows),
                    (SELECT count(*) FROM only_old), (SELECT count(*) FROM only_new),
                    (SELECT count(*) FROM ({changed}))"""
        ).fetchall()
    except duckdb.Error as error:
        raise BenchError(f"{old.name} and {new.name} cannot be compared: {one_line(error)}") from None
    added, removed = ([name for name in types if name not in shared] for types in (new_types, old_types))
    return RowDifference(
        old_rows, new_rows, old_rows - only_old, paired, only_old - paired, only_new - paired, added, removed
    )


def _as_view(con: duckdb.DuckDBPyConnection, name: str, file: ViewFile) -> dict[str, str]:
    """Make a temporary view of a version, and give the type of each of its columns."""
    from .definitions import parse

    parse(file.name, file.sql, file.path)  # A file that is not installed may be anything.
    try:
        con.execute(f"CREATE OR REPLACE TEMP VIEW {name} AS {file.sql}")
        return {column.lower(): kind for column, kind, *_ in con.execute(f"DESCRIBE {name}").fetchall()}
    except duckdb.Error as error:
        raise BenchError(f"{file.path}: {one_line(error)}") from None


def _comparable(name: str, old_types: Mapping[str, str], new_types: Mapping[str, str]) -> str:
    """Doubles count as equal to 12 digits, because the order of a sum changes the last ones."""
    column, types = identifier(name), (old_types[name], new_types[name])
    are_numbers = all(each.startswith(_NUMERIC) and not each.endswith("]") for each in types)
    if are_numbers and any(each.startswith(_INEXACT) for each in types):
        return f"printf('%.12g', CAST({column} AS DOUBLE) + 0) AS {column}"
    return f"CAST({column} AS VARCHAR) AS {column}"
