"""Keeping a large load's memory flat.

Left alone, DuckDB keeps all that it writes in memory. Under a limit it lets go of that, and spills; but the values
of a median cannot spill, and would fail the query. So the limit holds only where the need is known.
"""

import duckdb

SAMPLES_AT_ONCE = 2_000_000
"""How many samples to turn into results in one query, unless a single run has more."""
_BASE_BYTES = 384 << 20
_BYTES_EACH = {"samples": 24, "results": 600, "readings": 2000, "text": 16}
_BYTES_A_SLICE = 512 << 20
_MOST_SLICES = 32


def slices(samples: int, results: int) -> int:
    """In how many queries to make this many results from this many samples. Each query reads all of them."""
    return max(1, min(_bytes(samples=samples, results=results) // _BYTES_A_SLICE, results, _MOST_SLICES))


def limit(con: duckdb.DuckDBPyConnection, **counts: int) -> None:
    """Allow enough for any work that can spill, and for holding these counts of what `_BYTES_EACH` names."""
    con.execute(f"SET memory_limit = '{_BASE_BYTES + _bytes(**counts)}B'")


def lift(con: duckdb.DuckDBPyConnection) -> None:
    con.execute("RESET memory_limit")


def _bytes(**counts: int) -> int:
    return sum(_BYTES_EACH[what] * count for what, count in counts.items())
