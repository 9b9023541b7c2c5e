"""Named baselines: sets of runs that are kept in the warehouse."""

import re
from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from ..errors import BenchError, suggest
from ..history import withdrawals
from ..inputs.times import now
from ..project import Project, StrPath
from ..selectors import LATEST, Selector, select
from ..warehouse import access
from ..warehouse.connection import literal


@dataclass(frozen=True)
class Baseline:
    name: str
    runs: int
    newest_run: str
    started_at: datetime
    commit_sha: str | None
    pinned_at: datetime


def baselines(*, db: StrPath | None = None) -> list[Baseline]:
    """The baselines, most recently pinned first."""
    with access.read(Project.find(db)) as con:
        return _listed(con)


def pin_baseline(name: str, selector: Selector = LATEST, *, db: StrPath | None = None) -> Baseline:
    """Give a name to the runs that a selector matches now, in place of any that had it."""
    if not name.strip() or "=" in name or re.fullmatch(rf"{LATEST}(~\d+)?", name):
        raise BenchError(f"{name!r} cannot name a baseline: it would be read as another kind of selector.")
    project = Project.find(db)
    access.require(project)
    with access.write(project) as draft:
        con = draft.con
        if con.execute("FROM stored_runs WHERE run = ? AND run <> path", [name]).fetchall():
            raise BenchError(f"{name!r} is the name of a run, and would select that. Give the baseline another name.")
        selection = select(con, project, selector, overwritten=False)
        con.execute(f"CREATE TEMP TABLE pinned AS SELECT DISTINCT run_id FROM ({selection.results})")
        if selection.kind == LATEST:
            _drop_superseded(con, selection.results)
        if not con.execute("FROM pinned").fetchall():
            raise BenchError(f"{selector!r} has no results to pin. The warehouse was not modified.")
        withdrawals.record(con, f"FROM ({_pins(name)}) ANTI JOIN pinned USING (run_id)")
        con.execute("DELETE FROM stored_baselines WHERE name = ?", [name])
        con.execute("INSERT INTO stored_baselines SELECT ?, run_id, ? FROM pinned", [name, now()])
        return next(each for each in _listed(con) if each.name == name)


def remove_baseline(name: str, *, db: StrPath | None = None) -> None:
    """Forget a name. Its runs stay."""
    project = Project.find(db)
    access.require(project)
    with access.write(project) as draft:
        known = [each.name for each in _listed(draft.con)]
        if name not in known:
            raise BenchError(f"There is no baseline {name!r}.{suggest(name, known)}")
        withdrawals.record(draft.con, f"SELECT baseline, decided_at FROM ({_pins(name)})")
        draft.con.execute("DELETE FROM stored_baselines WHERE name = ?", [name])


def _pins(name: str) -> str:
    return (
        f"SELECT name AS baseline, run_id, pinned_at AS decided_at FROM stored_baselines WHERE name = {literal(name)}"
    )


def _drop_superseded(con: DuckDBPyConnection, results: str) -> None:
    """A baseline holds whole runs. An old one that is only the last to have some series would dilute the rest."""
    con.execute(
        f"""DELETE FROM pinned WHERE run_id IN (
                SELECT old.run_id
                FROM stored_results AS old
                JOIN ({results}) AS chosen USING (series_id)
                JOIN stored_runs AS a ON a.run_id = old.run_id
                JOIN stored_runs AS b ON b.run_id = chosen.run_id
                WHERE a.sequence < b.sequence
            )"""
    )


def _listed(con: DuckDBPyConnection) -> list[Baseline]:
    rows = con.execute(
        """SELECT baseline, count(*), arg_max(run, started_at), max(started_at), arg_max(commit_sha, started_at),
               max(pinned_at)
           FROM baselines_v1 GROUP BY baseline ORDER BY max(pinned_at) DESC, baseline"""
    )
    return [Baseline(*row) for row in rows.fetchall()]
