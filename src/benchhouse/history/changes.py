"""The level changes of a warehouse, grouped by commit range and worst first."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from ..errors import BenchError, ReadError
from ..project import Project, StrPath
from ..rendering.tables import Record, as_records, fetch
from ..selectors import select
from ..warehouse import access
from ..warehouse.catalog import over
from ..warehouse.connection import literal
from . import ancestry
from .scope import Scope, moment

if TYPE_CHECKING:
    import pyarrow as pa

MIN_POINTS = 6
"""The shortest history that can show a step."""


def changes(
    benchmark: str | None = None,
    *,
    metric: str | Sequence[str] | None = None,
    branch: str | None = None,
    machine: str | None = None,
    since: datetime | str | None = None,
    threshold: float = 0,
    include_decided: bool = False,
    db: StrPath | None = None,
) -> pa.Table:
    """The rows of `bench changes`. `include_decided` adds the changes that are acknowledged or muted."""
    project = Project.find(db)
    with access.read(project) as con:
        review = Review(con, project, Scope(benchmark, metric, branch, machine), since, threshold, include_decided)
        return con.sql(review.changes_sql()).to_arrow_table()


class Review:
    """What has happened to some histories. Steps are detected once, into a temporary table."""

    def __init__(
        self,
        con: DuckDBPyConnection,
        project: Project,
        scope: Scope,
        since: datetime | str | None,
        threshold: float,
        include_decided: bool,
    ) -> None:
        if not 0 <= threshold < float("inf"):
            raise BenchError(f"--threshold is a percentage, and cannot be {threshold}.")
        self._con, self._threshold, self._include_decided = con, threshold, include_decided
        con.execute("CREATE TEMP TABLE timeline_v1 AS FROM timeline_v1")  # It hides the view, which all others read.
        self._scope = scope.condition(con)
        self._recent = _recent_runs(con, project, since)
        series = Scope(scope.benchmark, scope.metric).condition(con)
        con.execute(f"CREATE TEMP TABLE steps_found AS FROM level_steps_v1 WHERE {series}")
        con.execute(
            f"""CREATE TEMP TABLE changes_found AS FROM {self._reading("change_points_v1")}
                WHERE {self._scope} AND {self._large_enough}
                    AND run_id IN (SELECT run_id FROM ({self._recent}))"""
        )

    def changes_sql(self) -> str:
        """The query that lists the changes, once the tables that it reads have been made."""
        shown = "TRUE" if self._include_decided else "status = 'open'"
        self._con.execute(f"CREATE OR REPLACE TEMP TABLE changes_shown AS FROM changes_found WHERE {shown}")
        labels = self._reading("change_labels_v1", "change_points_v1", "changes_shown")
        self._con.execute(f"CREATE OR REPLACE TEMP TABLE labels_found AS FROM {labels}")
        self._find_untested()
        return (files(__package__) / "listing.sql").read_text("utf-8")

    def changes(self) -> list[Record]:
        return self._records(self.changes_sql())

    def count(self, condition: str) -> int:
        [(count,)] = self._con.execute(f"SELECT count(*) FROM changes_found WHERE {condition}").fetchall()
        return int(count)

    def drifts(self) -> list[Record]:
        return [each for each in self.all_drifts if self._include_decided or each["status"] == "open"]

    @cached_property
    def all_drifts(self) -> list[Record]:
        """Decided ones too. Finding them takes another pass over the histories."""
        return self._records(
            f"""FROM {self._reading("drift_v1")}
                WHERE {self._scope} AND {self._large_enough}
                    AND ended_at >= (SELECT min(started_at) FROM ({self._recent}))
                ORDER BY NOT fails_gate, verdict <> 'regressed', abs(change_pct) DESC NULLS FIRST,
                    series_id, started_at"""
        )

    def stale(self) -> list[Record]:
        order = "last_seen_at DESC, benchmark, params, metric, branch, machine"
        shown = "TRUE" if self._include_decided else "NOT is_muted"
        return self._records(f"FROM stale_series_v1 WHERE {self._scope} AND {shown} ORDER BY {order}")

    def can_judge(self) -> bool:
        """Whether any history in scope is long enough to show a step. One that shows a step is."""
        long_histories = f"""SELECT 1 FROM stored_results JOIN timeline_v1 USING (run_id) WHERE {self._scope}
                             GROUP BY series_id, track HAVING count(DISTINCT position) >= {MIN_POINTS} LIMIT 1"""
        return bool(self.count("TRUE") or self._con.execute(long_histories).fetchall())

    def newest_run_at(self) -> datetime | None:
        query = f"SELECT max(started_at) FROM stored_results JOIN stored_runs USING (run_id) WHERE {self._scope}"
        newest: datetime | None = self._con.execute(query).fetchall()[0][0]
        return newest

    def subjects(self) -> dict[str, str]:
        return dict(self._con.execute("SELECT sha, subject FROM stored_commits").fetchall())

    def _find_untested(self) -> None:
        graph = ancestry.stored_graph(self._con)
        ranges = self._con.execute("SELECT DISTINCT previous_commit_sha, commit_sha FROM changes_shown").fetchall()
        known = [(old, new) for old, new in ranges if old in graph and new in graph]
        between = [" ".join(ancestry.since(graph, old, graph[new].parents)) for old, new in known]
        self._con.execute(
            """CREATE OR REPLACE TEMP TABLE untested AS SELECT unnest(?::VARCHAR[]) AS previous_commit_sha,
               unnest(?::VARCHAR[]) AS commit_sha, unnest(?::VARCHAR[]) AS untested_commits""",
            [[old for old, _ in known], [new for _, new in known], between],
        )

    def _reading(self, view: str, parent: str = "level_steps_v1", table: str = "steps_found") -> str:
        """A view's own SQL, reading rows that are already computed in place of one of its parents."""
        return f"({over(self._con, view, **{parent: f'FROM {table}'})})"

    @property
    def _large_enough(self) -> str:
        return f"coalesce(round(abs(change_pct), 10) >= {self._threshold!r}, TRUE)"

    def _records(self, query: str) -> list[Record]:
        return as_records(*fetch(self._con.execute(query)))


def _recent_runs(con: DuckDBPyConnection, project: Project, since: datetime | str | None) -> str:
    """The rows of the timeline from a date on, or after the runs that a selector names."""
    if not since:
        return "FROM timeline_v1"
    try:
        return f"FROM timeline_v1 WHERE started_at >= {literal(moment(since, project))}"
    except ReadError as not_a_date:
        try:
            runs = select(con, project, str(since)).runs
        except BenchError as not_a_selector:
            raise BenchError(f"--since: {not_a_date}, nor a span such as 30d. {not_a_selector}") from None
    # Each run's place is that of its commit's first run, so that a commit measured again does not move the limit.
    places = "SELECT *, (ordered_at, min(sequence) OVER (PARTITION BY branch, position)) AS place FROM timeline_v1"
    return f"FROM ({places}) WHERE place > (SELECT max(place) FROM ({places}) WHERE run_id IN ({runs}))"
