"""Keeping a large load's memory flat.

Left alone, DuckDB keeps all that it writes in memory. Under a limit it lets go of that, and spills; but the values
of a median cannot spill, and would fail the query. So the limit holds only where the need is known.
"""

import duckdb

BYTES_AT_ONCE = 384 << 20
"""How much to take on in one query, where the work can be divided."""
BYTES_EACH = {"samples": 24, "results": 600, "readings": 2000, "label_bytes": 16}
_BASE_BYTES = 256 << 20


def limit(con: duckdb.DuckDBPyConnection, **counts: int) -> None:
    """Allow enough for any work that can spill, and for holding these counts of what `BYTES_EACH` names."""
    needed = sum(BYTES_EACH[what] * count for what, count in counts.items())
    con.execute(f"SET memory_limit = '{_BASE_BYTES + needed}B'")


def lift(con: duckdb.DuckDBPyConnection) -> None:
    con.execute("RESET memory_limit")
