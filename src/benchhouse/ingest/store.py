"""Puts batches into the tables of an open warehouse, and works out the runs and results that follow."""

from datetime import datetime

from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..warehouse import catalog, memory
from ..warehouse.connection import steps_of
from .batch import Tables
from .results import store_results

# The tables of `begin` that `add_batch` fills. Those of several connections can be put together.
GATHERED = ("new_files", "new_readings", "new_problems", "new_cases", "new_pairs", "suppliers")
# After `arrange`: the runs that a later load adds to.
EXTENDED_RUNS = """SELECT run_id FROM executions GROUP BY run_id HAVING min(loaded_at) < max(loaded_at)
                   INTERSECT FROM changed_runs"""
_run_step = steps_of(__package__)


def begin(con: DuckDBPyConnection) -> None:
    _run_step(con, "begin")


def add_batch(con: DuckDBPyConnection, tables: Tables) -> None:
    lent = dict(tables)
    for name in lent:
        con.register(f"batch_{name}", _Lent(lent, name))
    units = catalog.over(con, "units_v1", stored_fields="FROM batch_fields")
    con.execute(f"CREATE OR REPLACE TEMP TABLE batch_units AS {units}")
    memory.limit(con)
    _run_step(con, "add_batch")
    memory.lift(con)
    for name in tables:
        con.unregister(f"batch_{name}")
    lent.clear()


class _Lent:
    """A table that can be taken back. DuckDB holds on to what was registered until its transaction ends."""

    def __init__(self, tables: Tables, name: str) -> None:
        self._tables, self._name = tables, name

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._tables[self._name].__arrow_c_stream__(requested_schema)


def has_news(con: DuckDBPyConnection) -> bool:
    """Whether the batches are worth a write. Unrelated files are not, nor is a failure that is already on record."""
    news = """FROM new_files WHERE outcome = 'loaded' OR outcome = 'failed' AND EXISTS (FROM stored_runs)
              AND (path, size, mtime_ns) NOT IN (
                  SELECT (path, size, mtime_ns) FROM stored_files WHERE outcome = 'failed')"""
    return bool(con.execute(f"{news} LIMIT 1").fetchall())


def finish(con: DuckDBPyConnection, loaded_at: datetime, force: bool = False) -> None:
    """Complete what `begin` started. With no batch between them, this applies other changes to the readings."""
    arrange(con, loaded_at, force)
    check_named_runs(con)
    if con.execute("FROM unused_contents LIMIT 1").fetchall():
        con.execute("DELETE FROM stored_samples WHERE content_id IN (FROM unused_contents)")
        drop_unused(con, "stored_samples")
    if con.execute("FROM disputed_series LIMIT 1").fetchall():
        _run_step(con, "settle_directions")
    store_results(con)


def drop_unused(con: DuckDBPyConnection, samples: str) -> None:
    """Delete the series and fields that no row of this table refers to."""
    con.execute(
        f"""DELETE FROM stored_series WHERE series_id NOT IN (SELECT series_id FROM {samples});
            DELETE FROM stored_fields WHERE field_id NOT IN (SELECT field_id FROM {samples})"""
    )


def arrange(con: DuckDBPyConnection, loaded_at: datetime, force: bool) -> None:
    """The part of `finish` that needs no samples: which readings stand, and what runs they make."""
    con.execute("SET VARIABLE loaded_at = ?", [loaded_at])
    con.execute("SET VARIABLE forced = ?", [force])
    [(readings, label_bytes)] = con.execute(
        """SELECT count(*), coalesce(sum(strlen(labels || given_labels)), 0)
           FROM (FROM stored_readings UNION ALL FROM new_readings)"""
    ).fetchall()
    memory.limit(con, readings=readings, label_bytes=label_bytes)
    for step in ("add_series", "merge_files", "find_executions", "build_runs"):
        _run_step(con, step)
    memory.lift(con)


def check_named_runs(con: DuckDBPyConnection) -> None:
    """A name joins the shards of one job. It must not quietly merge two jobs."""
    advice = "Nothing was loaded. Give each execution its own --run name, or use --label to group executions."
    for what, column in ("commits", "commit_sha"), ("machines", "given_machine"):
        mixed = con.execute(
            f"""SELECT given_run, min({column}), max({column}) FROM executions WHERE given_run IS NOT NULL
                GROUP BY given_run HAVING min({column}) <> max({column})"""
        ).fetchall()
        if mixed:
            run, one, other = mixed[0]
            raise BenchError(f"The run {run!r} would hold two {what}, {one} and {other}.\n  {advice}")
    if not con.execute(EXTENDED_RUNS).fetchall():
        return
    clash = con.execute(
        f"""SELECT given_run, benchmark, metric, new_path
            FROM (
                SELECT e.given_run, s.series_id, arg_max(r.path, e.loaded_at) AS new_path
                FROM executions AS e
                JOIN stored_run_readings AS r USING (run_id, execution_id)
                JOIN stored_samples AS s USING (content_id)
                WHERE r.counted AND run_id IN ({EXTENDED_RUNS})
                GROUP BY ALL HAVING min(e.loaded_at) < max(e.loaded_at)
            ) JOIN stored_series USING (series_id) ORDER BY ALL LIMIT 1"""
    ).fetchall()
    if clash:
        run, benchmark, metric, path = clash[0]
        raise BenchError(f"{path}: the run {run!r} already holds {metric} of {benchmark}.\n  {advice}")
