"""The numbered SQL files that create and upgrade the tables."""

from pathlib import Path

import duckdb

from .. import __version__
from ..errors import BenchError
from ..inputs.times import now
from . import view_files
from .connection import one_line


def _available() -> dict[int, Path]:
    return {int(path.name.split("_")[0]): path for path in (view_files.sql_root() / "migrations").glob("*.sql")}


def newest() -> int:
    """The format that this version writes."""
    return max(_available())


def pending(con: duckdb.DuckDBPyConnection, path: Path) -> list[int]:
    """The migrations that an existing warehouse lacks. Refuses any other database, and a newer warehouse."""
    try:
        applied = {number for (number,) in con.execute("SELECT number FROM stored_migrations").fetchall()}
    except duckdb.CatalogException:
        raise BenchError(f"{path} is a DuckDB file but not a benchhouse warehouse. Choose another with --db.") from None
    available = _available()
    if applied - available.keys():
        [(writer,)] = con.execute("SELECT arg_max(applied_by, number) FROM stored_migrations").fetchall()
        raise BenchError(
            f"{path} has format {max(applied)}, from benchhouse {writer}. This is benchhouse {__version__}, which "
            f"knows formats up to {max(available)}.\n  The warehouse was not modified. Upgrade benchhouse to use it."
        )
    return sorted(available.keys() - applied)


def migrate(con: duckdb.DuckDBPyConnection, path: Path, is_new: bool) -> bool:
    """Bring the tables up to date, and say whether there was anything to do."""
    if is_new:
        con.execute("CREATE TABLE stored_migrations (number BIGINT, applied_at TIMESTAMP, applied_by VARCHAR)")
    numbers, available = pending(con, path), _available()
    for number in numbers:
        try:
            con.execute(available[number].read_text("utf-8"))
        except duckdb.ProgrammingError as error:
            raise BenchError(
                f"{path} cannot be upgraded to format {number}: {one_line(error)}\n"
                "  The warehouse was not modified. If that names something you made by hand, rename it."
            ) from None
        con.execute("INSERT INTO stored_migrations VALUES (?, ?, ?)", [number, now(), __version__])
    return bool(numbers)
