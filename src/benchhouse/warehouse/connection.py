"""Connections with the settings that every command needs."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import duckdb

from ..errors import BenchError

ALIAS = "benchhouse"
# Files in this format open in DuckDB 1.1 and later, which BI drivers lag at.
_STORAGE_VERSION = "v1.0.0"
# Each thread needs its own share of a load's memory limit, so many cores would exhaust it.
_WRITER_THREADS = 4


def literal(value: object) -> str:
    """A value as an SQL string, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def json_value(document: str, key: str) -> str:
    """SQL for one member of a JSON object, whatever its name holds."""
    return f"({document} ->> {literal('/' + key.replace('~', '~0').replace('/', '~1'))})"


def steps_of(package: str) -> Callable[[duckdb.DuckDBPyConnection, str], object]:
    """A function that runs a package's `steps/NAME.sql`."""
    return lambda con, name: con.execute((files(package) / "steps" / f"{name}.sql").read_text("utf-8"))


def one_line(error: duckdb.Error) -> str:
    """DuckDB's cause and its suggestions, without the excerpt of the query."""
    return " ".join(str(error).split("\n\nLINE ")[0].split())


def error_line(error: duckdb.Error) -> int | None:
    """The line of the query that DuckDB points at."""
    match = re.search(r"\n\nLINE (\d+):", str(error))
    return int(match[1]) if match else None


@contextmanager
def connect(
    path: Path | None, *, read_only: bool = False, shown_as: Path | None = None, block_size: int | None = None
) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a database file, or an empty one in memory. A file that is opened to write must be a private copy.

    The file is attached rather than opened, so that each connection sees the newest file even while an older
    connection in this process still holds the one that it replaced.
    """
    # DuckDB makes this folder when it first spills, and deletes it on closing. Its default is in the working folder.
    spill = Path(tempfile.gettempdir() if read_only or not path else path.parent, f"benchhouse-{os.urandom(8).hex()}")
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "storage_compatibility_version": _STORAGE_VERSION,
        "temp_directory": str(spill),
    }
    if path and not read_only:
        config["threads"] = min(os.cpu_count() or 1, _WRITER_THREADS)
    options = ["TYPE duckdb", "READ_ONLY" if read_only else "", f"BLOCK_SIZE {block_size}" if block_size else ""]
    with duckdb.connect(config=config) as con:
        try:
            con.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
            con.execute(f"ATTACH {literal(path or ':memory:')} AS {ALIAS} ({', '.join(filter(None, options))})")
            con.execute(f"USE {ALIAS}")
        except duckdb.Error as error:
            raise BenchError(_cannot_open(shown_as or path, str(error))) from None
        try:
            yield con
        except BaseException as error:
            # Ctrl-C during a query arrives as a RuntimeError, and closing would wait for that query to end.
            con.interrupt()
            if isinstance(error, RuntimeError) and str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise


def held_for_writing(path: Path | None, pid: object) -> str:
    return (
        f"{path} is open for writing in the process with PID {pid}. The warehouse was not modified.\n"
        "  Close it there, or connect read-only: read-only connections never hold up a load."
    )


def _cannot_open(path: Path | None, cause: str) -> str:
    if "not a valid DuckDB database" in cause:
        return f"{path} is not a benchhouse warehouse: it is not a DuckDB file. Choose another with --db."
    if holder := re.search(r"\(PID (\d+)\)", cause):
        return held_for_writing(path, holder[1])
    return f"{path} cannot be opened: {cause.splitlines()[0]}"
