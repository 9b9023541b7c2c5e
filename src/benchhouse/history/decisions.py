"""Accepting changes and muting series. Decisions are kept in the warehouse, where the views read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from duckdb import DuckDBPyConnection

from ..errors import BenchError, ReadError
from ..ids import content_id
from ..inputs.times import now
from ..project import Project, StrPath
from ..selectors import range_ends, select
from ..storable import storable
from ..warehouse import access
from ..warehouse.patterns import as_list, like_pattern
from . import withdrawals
from .scope import Scope, moment

LISTING = """
    SELECT decision_id, 'acknowledged' AS kind, benchmark, params, metric, branch, machine, commit_sha,
        is_drift, ordered_at AS changed_at, NULL::TIMESTAMP AS expires_at, reason, decided_at
    FROM acknowledgements_v1 LEFT JOIN series_v1 USING (series_id)
    UNION ALL BY NAME
    SELECT decision_id, 'muted' AS kind, benchmark, metric, branch, machine, expires_at, reason, decided_at
    FROM stored_mutes
    ORDER BY decided_at, benchmark, params, metric, decision_id"""


def acknowledge(
    benchmark: str | None = None,
    *,
    reason: str,
    at: str | None = None,
    metric: str | Sequence[str] | None = None,
    branch: str | None = None,
    machine: str | None = None,
    db: StrPath | None = None,
) -> int:
    """Accept the changes that match and are not yet accepted, and say how many that was.

    `at` is a selector for the first commit or run on the new level, or the range that ends there.
    Without it, drift that reaches the newest point is accepted too. Accepting them all takes the pattern `*`.
    """
    if not benchmark and not at:
        raise BenchError("Say which changes to accept: a benchmark, --at COMMIT, or '*' for all. See `bench changes`.")
    project = Project.find(db)
    with _deciding(project, reason) as con:
        matches = Scope(benchmark, metric, branch, machine).condition(con)
        undecided = f"status <> 'acknowledged' AND {matches}"
        moves = "series_id, after, after - before AS shift"
        found = f"SELECT run_id, run_id AS first_run_id, {moves} FROM change_points_v1 WHERE {undecided}"
        if at:
            at = (range_ends(at) or [at])[-1]
            places = f"SELECT (branch, position) FROM timeline_v1 WHERE run_id IN ({select(con, project, at).runs})"
            found += f" AND run_id IN (SELECT run_id FROM timeline_v1 WHERE (branch, position) IN ({places}))"
        else:
            found += f" UNION ALL SELECT last_run_id, first_run_id, {moves} FROM drift_v1"
            found += f" WHERE is_ongoing AND {undecided}"
        con.execute(
            f"""CREATE TEMP TABLE accepted AS
                SELECT c.series_id, t.branch, t.machine, t.commit_sha, t.ordered_at, t.ties_before,
                    t.position - f.position AS span, c.after, c.shift
                FROM ({found}) AS c
                JOIN (
                    SELECT *, position - min(position) OVER (PARTITION BY branch, ordered_at) AS ties_before
                    FROM timeline_v1
                ) AS t USING (run_id)
                JOIN timeline_v1 AS f ON f.run_id = c.first_run_id"""
        )
        keys = con.execute("SELECT * EXCLUDE (after, shift) FROM accepted")
        ids = [content_id(*map(str, key)) for key in keys.fetchall()]
        if not ids:
            raise BenchError("No change matches that is not yet acknowledged. `bench changes --all` lists them all.")
        con.execute("CREATE TEMP TABLE ids AS SELECT unnest(?) AS decision_id", [ids])
        con.execute("DELETE FROM stored_acknowledgements WHERE decision_id IN (FROM ids)")
        con.execute(
            "INSERT INTO stored_acknowledgements SELECT *, ?, ? FROM ids POSITIONAL JOIN accepted",
            [storable(reason), now()],
        )
    return len(ids)


def mute(
    benchmark: str,
    *,
    until: datetime | str,
    reason: str,
    metric: str | Sequence[str] | None = None,
    branch: str | None = None,
    machine: str | None = None,
    db: StrPath | None = None,
) -> datetime:
    """Set aside all changes of a pattern, also future ones, until a date or for a span such as `2w`.

    Returns that time in UTC. Muting the same pattern again replaces the earlier mute.
    """
    project, scope = Project.find(db), Scope(benchmark, metric, branch or None, machine or None)
    try:
        expires_at = moment(until, project, ahead=True)
    except ReadError as error:
        raise BenchError(f"--until: {error}. Give a date, or a span such as 2w.") from None
    if expires_at <= now():
        raise BenchError(f"--until {until} is in the past, so it would mute nothing.")
    with _deciding(project, reason) as con:
        scope.condition(con)
        for each in as_list(metric) or ["*"]:
            patterns, place = [benchmark or "*", each], [scope.branch, scope.machine]
            decision_id = content_id(*patterns, *place)
            con.execute("DELETE FROM stored_mutes WHERE decision_id = ?", [decision_id])
            row = [decision_id, *patterns, *map(like_pattern, patterns), *place, expires_at, storable(reason), now()]
            con.execute("INSERT INTO stored_mutes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    return expires_at


def withdraw(decision_ids: int | Iterable[int], *, db: StrPath | None = None) -> None:
    """Withdraw acknowledgements and mutes."""
    decision_ids = [decision_ids] if isinstance(decision_ids, int) else list(decision_ids)
    with _deciding(Project.find(db)) as con:
        known = {decision_id for decision_id, *_ in con.execute(LISTING).fetchall()}
        if unknown := [each for each in decision_ids if each not in known]:
            raise BenchError(f"No decision has the id {unknown[0]}, so nothing was undone. See `bench ack --list`.")
        for table in ("stored_acknowledgements", "stored_mutes"):
            rows = f"FROM {table} WHERE list_contains({[int(each) for each in decision_ids]}, decision_id)"
            withdrawals.record(con, f"SELECT decision_id, decided_at {rows}")
            con.execute(f"DELETE {rows}")


@contextmanager
def _deciding(project: Project, reason: str | None = None) -> Iterator[DuckDBPyConnection]:
    if reason is not None and not reason.strip():
        raise BenchError("Give a --reason: it is what the next reader of this history will see.")
    access.require(project)
    with access.write(project) as draft:
        yield draft.con
