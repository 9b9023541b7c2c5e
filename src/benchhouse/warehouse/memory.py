"""Keeping a large load's memory flat.

Left alone, DuckDB keeps all that it writes in memory. Under a limit it lets go of that, and spills; but the values
of a median cannot spill, and would fail the query. So the limit holds only where the need is known.
"""

import duckdb

SAMPLES_AT_ONCE = 2_000_000
"""How many samples to turn into results in one query, unless a single run has more."""
_BASE_BYTES = 256 << 20
_BYTES_A_SAMPLE = 24
_BYTES_A_RESULT = 600


def limit(con: duckdb.DuckDBPyConnection, *, samples: int = 0, results: int = 0) -> None:
    """Allow enough for inserting rows, or for making this many results from this many samples."""
    con.execute(f"SET memory_limit = '{_BASE_BYTES + _BYTES_A_SAMPLE * samples + _BYTES_A_RESULT * results}B'")


def lift(con: duckdb.DuckDBPyConnection) -> None:
    con.execute("RESET memory_limit")
