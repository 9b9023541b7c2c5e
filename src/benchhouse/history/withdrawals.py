"""Noting what was taken back, so that an export which still holds it cannot bring it back."""

from duckdb import DuckDBPyConnection

from ..inputs.times import now


def record(con: DuckDBPyConnection, decisions: str) -> None:
    """`decisions` selects `decided_at` and a key of stored_withdrawals. Another machine's clock may have dated them."""
    con.execute(
        f"""INSERT INTO stored_withdrawals BY NAME
            SELECT * EXCLUDE (decided_at), greatest(max(decided_at), ?) AS withdrawn_at
            FROM ({decisions}) GROUP BY ALL""",
        [now()],
    )
    con.execute(
        """DELETE FROM stored_withdrawals WHERE rowid IN (
               SELECT rowid FROM stored_withdrawals
               QUALIFY row_number() OVER (PARTITION BY decision_id, baseline, run_id ORDER BY withdrawn_at DESC) > 1
           )"""
    )
