"""Stores the results of the runs that changed, in parts, because a median holds all of its values in memory."""

from duckdb import DuckDBPyConnection

from ..warehouse import catalog, memory

_MOST_SLICES = 32
# A part is runs whose samples lie together, so that its query reads those rows alone.
_PLAN = """
CREATE OR REPLACE TEMP TABLE result_parts AS
WITH counted AS (
    SELECT run_id, content_id FROM stored_run_readings SEMI JOIN changed_runs USING (run_id) WHERE counted
),
spans AS (
    SELECT content_id, count(*) AS samples, min(rowid) AS first_row, max(rowid) AS last_row
    FROM stored_samples SEMI JOIN counted USING (content_id) GROUP BY content_id
),
runs AS (
    SELECT run_id, sum(samples) AS samples, min(first_row) AS first_row, max(last_row) AS last_row
    FROM counted JOIN spans USING (content_id) GROUP BY run_id
)
SELECT
    *, least(samples, series) AS results, $sample * samples + $result * results AS bytes,
    (sum(bytes) OVER (ORDER BY first_row, run_id) - bytes) // $part AS part
FROM runs, (SELECT count(*) AS series FROM stored_series)"""


def store_results(con: DuckDBPyConnection) -> None:
    con.execute("DELETE FROM stored_results WHERE run_id IN (FROM changed_runs)")
    each = memory.BYTES_EACH
    con.execute(_PLAN, {"sample": each["samples"], "result": each["results"], "part": memory.BYTES_AT_ONCE})
    # DuckDB takes a range of rowids for a handful of rows, and would build its hash tables from the samples.
    con.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
    parts = con.execute(
        """SELECT part, min(first_row), max(last_row), sum(samples), sum(results), sum(bytes)
           FROM result_parts GROUP BY part ORDER BY part"""
    )
    for part, first_row, last_row, samples, most_results, size in parts.fetchall():
        readings = f"FROM main.stored_run_readings SEMI JOIN (FROM result_parts WHERE part = {part}) USING (run_id)"
        rows = f"FROM main.stored_samples WHERE rowid BETWEEN {first_row} AND {last_row}"
        # A run that is too large for a part goes some series at a time.
        slices = max(1, min(size // memory.BYTES_AT_ONCE, most_results, _MOST_SLICES))
        if slices > 1:
            sizes = con.execute(f"SELECT count(*) {rows} GROUP BY series_id % {slices}").fetchall()
            samples = min(samples, *max(sizes))
        memory.limit(con, samples=samples, results=most_results // slices)
        for index in range(slices):
            some = f"{rows} AND series_id % {slices} = {index}" if slices > 1 else rows
            results = catalog.over(con, "computed_results_v1", stored_run_readings=readings, stored_samples=some)
            con.execute(f"INSERT INTO stored_results {results} ORDER BY run_id, series_id")
    con.execute("RESET disabled_optimizers")
    memory.lift(con)
