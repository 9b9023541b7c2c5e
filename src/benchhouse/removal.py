"""Deleting runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from .errors import BenchError
from .inputs.times import now
from .project import Project, StrPath
from .rendering.numbers import counted
from .selectors import LATEST, Selection, Selector, select
from .warehouse import access


class RemovedRun(NamedTuple):
    run_id: int
    run: str
    started_at: datetime
    commit_sha: str | None
    files: int
    samples: int
    baselines: str | None
    """The baselines that are pinned to it, and lose it."""


@dataclass
class Removal:
    runs: list[RemovedRun]
    bytes_before: int
    bytes_after: int
    written: bool = False

    @property
    def samples(self) -> int:
        return sum(run.samples for run in self.runs)


def remove(
    selectors: Selector | Iterable[Selector],
    *,
    db: StrPath | None = None,
    dry_run: bool = False,
    confirm: Callable[[Removal], bool] | None = None,
) -> Removal:
    """Delete the runs that any of the selectors names, as `bench remove --yes` does, and shrink the file.

    `confirm` sees what would go, and can decline. Loading their files again leaves them out, unless it is forced.
    """
    project = Project.find(db)
    with access.read(project) as con:
        chosen = [selectors] if isinstance(selectors, Selector) else selectors
        ids = sorted({run_id for selector in chosen for run_id in _run_ids(con, project, selector)})
        size = project.db.stat().st_size
        removal = Removal(_describe(con, ids), size, size)
    if dry_run or not ids or (confirm and not confirm(removal)):
        return removal
    with access.write(project) as draft:
        # No lock is held while the user decides, so that a forgotten prompt cannot hold up loads.
        if _describe(draft.con, ids) != removal.runs:
            raise BenchError("These runs have changed meanwhile. Nothing was removed. Run the command again.")
        _delete(draft.con, ids)
        draft.repack = True
    removal.bytes_after, removal.written = project.db.stat().st_size, True
    return removal


def _run_ids(con: DuckDBPyConnection, project: Project, selector: Selector) -> list[int]:
    selection = select(con, project, selector)
    ids = [run_id for (run_id,) in con.execute(selection.runs).fetchall()]
    if not ids:
        raise BenchError(f"{project.db} holds no runs.")
    if selection.kind == LATEST and (len(ids) > 1 or _is_partial(con, selection)):
        newest = _describe(con, ids)[-1]
        raise BenchError(
            f"{selector} picks a result for each series, and here those are not one whole run: they lie in "
            f"{counted(len(ids), 'run')}. Nothing was removed.\n"
            f"  Name the runs by path, commit, label or id. The newest is {newest.run}, with id {newest.run_id}."
        )
    return ids


def _is_partial(con: DuckDBPyConnection, selection: Selection) -> bool:
    held = f"SELECT run_id, series_id FROM stored_results WHERE run_id IN ({selection.runs})"
    return bool(con.execute(f"{held} EXCEPT ({selection.results}) LIMIT 1").fetchall())


def _describe(con: DuckDBPyConnection, ids: list[int]) -> list[RemovedRun]:
    rows = con.execute(
        """SELECT run_id, run, started_at, commit_sha, files, samples, baselines
           FROM stored_runs
           JOIN (
               SELECT run_id, count(DISTINCT r.file_id) AS files, sum(if(counted, samples, 0)) AS samples
               FROM stored_run_readings AS r JOIN stored_readings USING (reading_id) GROUP BY run_id
           ) USING (run_id)
           LEFT JOIN (
               SELECT run_id, string_agg(DISTINCT name, ', ' ORDER BY name) AS baselines
               FROM stored_baselines GROUP BY run_id
           ) USING (run_id)
           WHERE run_id IN (SELECT unnest(?))
           ORDER BY sequence""",
        [ids],
    )
    return list(map(RemovedRun._make, rows.fetchall()))


def _delete(con: DuckDBPyConnection, ids: list[int]) -> None:
    from .ingest import store

    # A removal must be later than any forced load, even one from a machine whose clock runs ahead.
    # A companion with only labels is shared with other runs.
    con.execute(
        """UPDATE stored_readings
           SET removed_at = greatest($now, (SELECT max(forced_at) + INTERVAL 1 MICROSECOND FROM stored_files))
           WHERE reading_id IN (SELECT reading_id FROM stored_run_readings WHERE run_id IN (SELECT unnest($ids)))
               AND (joins IS NULL OR samples > 0)""",
        {"now": now(), "ids": ids},
    )
    store.begin(con)
    store.finish(con, now())
