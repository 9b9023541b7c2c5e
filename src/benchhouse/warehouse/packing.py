"""How a warehouse is laid out on disk, and rewriting it without its free space.

Every table takes at least one block, so with DuckDB's usual blocks a few rows fill 3 MB. With small blocks it
does not compress doubles, so millions of samples take twice the space. A warehouse starts with small blocks, and
is rewritten once when it outgrows them.
"""

import os
from pathlib import Path

import duckdb

from .connection import ALIAS, connect, literal, one_line
from .notices import notify

SMALL_BLOCK, LARGE_BLOCK = 32 << 10, 256 << 10
_SMALL_BYTES = 16 << 20
# A sample takes less than this in small blocks, together with its share of the other tables.
_SAMPLE_BYTES = 128


def block_size_for(content_bytes: int) -> int:
    return SMALL_BLOCK if content_bytes < _SMALL_BYTES else LARGE_BLOCK


def make_room(path: Path, incoming: int, shown_as: Path) -> None:
    """Change a private copy to large blocks if it has outgrown small ones, or is about to."""
    if block_size_for(path.stat().st_size + incoming) == LARGE_BLOCK:
        with connect(path, read_only=True, shown_as=shown_as) as con:
            is_small = con.execute(f"FROM pragma_database_size() WHERE block_size = {SMALL_BLOCK}").fetchall()
        if is_small:
            _repack(path, LARGE_BLOCK)


def shrink(path: Path) -> None:
    with connect(path, read_only=True) as con:
        [(samples,)] = con.execute("SELECT count(*) FROM stored_samples").fetchall()
    _repack(path, block_size_for(samples * _SAMPLE_BYTES))


def _repack(path: Path, block_size: int) -> None:
    """Rewrite a private copy with all that is in it. DuckDB reuses freed blocks, but does not give them back."""
    packed = path.with_name("packed.duckdb")
    try:
        with connect(packed, block_size=block_size) as con:
            con.execute(f"ATTACH {literal(path)} AS source (TYPE duckdb, READ_ONLY)")
            con.execute(f"COPY FROM DATABASE source TO {ALIAS}; CHECKPOINT {ALIAS}")
    except (duckdb.IntegrityError, duckdb.ProgrammingError, duckdb.NotSupportedError) as error:
        # DuckDB cannot copy all that users can make, such as a table with a foreign key to itself.
        notify(
            f"The warehouse keeps its free space, because something made by hand cannot be copied: {one_line(error)}"
        )
    else:
        os.replace(packed, path)
