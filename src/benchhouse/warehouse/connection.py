"""Connections with the settings that every command needs."""

from pathlib import Path

import duckdb

from ..errors import BenchError

ALIAS = "benchhouse"
# Files in this format open in DuckDB 1.1 and later, which BI drivers lag at.
_STORAGE_VERSION = "v1.0.0"


def literal(value: object) -> str:
    """A value as an SQL string, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def connect(path: Path | None, *, read_only: bool = False, shown_as: Path | None = None) -> duckdb.DuckDBPyConnection:
    """Open a database file, or an empty one in memory.

    The file is attached rather than opened, so that each connection sees the newest file even while an older
    connection in this process still holds the one that it replaced.
    """
    con = duckdb.connect(
        config={"autoinstall_known_extensions": False, "storage_compatibility_version": _STORAGE_VERSION}
    )
    options = "TYPE duckdb, READ_ONLY" if read_only else "TYPE duckdb"
    try:
        con.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
        con.execute(f"ATTACH {literal(path or ':memory:')} AS {ALIAS} ({options}); USE {ALIAS}")
    except duckdb.Error as error:
        con.close()
        raise BenchError(_cannot_open(shown_as or path, str(error))) from None
    return con


def _cannot_open(path: Path | None, cause: str) -> str:
    if "not a valid DuckDB database" in cause:
        return f"{path} is not a benchhouse warehouse: it is not a DuckDB file. Choose another with --db."
    return f"{path} cannot be opened: {cause.splitlines()[0]}"
