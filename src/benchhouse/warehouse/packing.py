"""How a warehouse is laid out on disk, and rewriting it without its free space.

Every table takes at least one block, so with DuckDB's usual blocks a few rows fill 3 MB. With small blocks it
does not compress doubles, so millions of samples take twice the space. A warehouse starts with small blocks, and
is rewritten once when it outgrows them.
"""

import os
from pathlib import Path

import duckdb

from .connection import ALIAS, connect, literal

SMALL_BLOCK, LARGE_BLOCK = 32 << 10, 256 << 10
_SMALL_BYTES = 16 << 20
SAMPLE_BYTES = 32
"""The most that one sample takes in small blocks."""


def block_size_for(content_bytes: int) -> int:
    return SMALL_BLOCK if content_bytes < _SMALL_BYTES else LARGE_BLOCK


def block_size_of(con: duckdb.DuckDBPyConnection) -> int:
    [(size,)] = con.execute(f"SELECT block_size FROM pragma_database_size() WHERE database_name = '{ALIAS}'").fetchall()
    return int(size)


def repack(path: Path, block_size: int) -> None:
    """Rewrite a private copy with all that is in it. DuckDB reuses freed blocks, but does not give them back."""
    packed = path.with_name("packed.duckdb")
    with connect(packed, block_size=block_size) as con:
        con.execute(f"ATTACH {literal(path)} AS source (TYPE duckdb, READ_ONLY)")
        con.execute(f"COPY FROM DATABASE source TO {ALIAS}; CHECKPOINT {ALIAS}")
    os.replace(packed, path)
