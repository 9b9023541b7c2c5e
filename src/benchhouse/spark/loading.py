"""`bench spark load`: a load into an export, in which executors read the files and the driver sees no sample.

The driver keeps a throwaway warehouse of all but the bulk tables, in which the steps of a local load work out the runs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import accumulate
from typing import TypeVar

from duckdb import DuckDBPyConnection

from ..errors import BenchError
from ..exporting import layout, merging
from ..exporting.folder import Export, writing
from ..ingest import commits, pipeline, store
from ..ingest.given import Given
from ..ingest.plan import Task, known_files, triage
from ..ingest.summary import LoadSummary, describe_files, describe_problems, describe_runs
from ..inputs.discover import STDIN, discover
from ..inputs.entry import Entry
from ..inputs.exports import MANIFEST
from ..inputs.times import now
from ..project import Project, StrPath, as_paths
from ..warehouse import access, catalog, rules
from . import session
from .tasks import Job, Keyed

_In = TypeVar("_In")
_Out = TypeVar("_Out")

# A task's share is at most about this, and there are enough tasks to keep every core busy.
_TASK_SAMPLES = 2_000_000
_TASK_BYTES, _TASK_FILES, _TASKS_A_CORE = 256 << 20, 5000, 2


def spark_load(
    paths: StrPath | Iterable[StrPath],
    export: StrPath,
    *,
    master: str | None = None,
    conf: Mapping[str, str] | None = None,
    db: StrPath | None = None,
    loader: str | None = None,
    run: str | None = None,
    commit: str | None = None,
    branch: str | None = None,
    time: datetime | str | None = None,
    labels: Mapping[str, str] | None = None,
    git: StrPath | None = None,
    strict: bool = False,
    force: bool = False,
) -> LoadSummary:
    """Load files into an export, as `bench spark load` does. The executors must see them at the same paths.

    A running session is used as it is. `db` only says which project's folder and bench.toml apply.
    """
    session.require()
    project = Project.find(db)
    registry, given, repository = pipeline.prepare(project, Given(loader, run, commit, branch), time, labels, git)
    named = as_paths(paths)
    with writing(export) as target, layout.opened(target.require_whole(), project) as con:
        job = Job(project, target.folder, registry.fingerprint, given, force)
        entries = _entries(named, project, target)
        tasks, untouched = triage(entries, known_files(con), registry.fingerprint, force, loader)
        summary = pipeline.summary_of(untouched)
        driver = _Driver(con, job, partial(session.start, master, conf), _held(con, target))
        driver.read(tasks)
        describe_files(con, summary)
        if summary.count("skipped") == len(summary.files):
            raise BenchError(pipeline.nothing_recognised(named, summary))
        summary.written = store.has_news(con)
        if summary.written:
            driver.arrange()
            describe_runs(con, summary)
        else:
            con.execute(f"INSERT INTO {layout.KEYS} FROM their_keys")
        describe_problems(con, summary)
        if repository:
            commits.record(con, repository, summary)
        if strict and any(each.severity == "error" for each in summary.problems):
            summary.written = False
        if summary.written:
            rules.sync(con, project)
            _keep_views(con, project)
            target.commit([each.part for each in driver.held] + layout.write_others(con, target, target.parts))
    return summary


@dataclass
class _Driver:
    con: DuckDBPyConnection
    job: Job
    spark: Callable[[], session.Session]
    held: list[Keyed]
    """The files of the bulk tables, older ones first."""

    def read(self, tasks: Sequence[Task]) -> None:
        store.begin(self.con)
        groups = _groups(tasks, self.spark().sparkContext.defaultParallelism) if tasks else []
        for tables, samples in self._map(self.job.read, groups):
            for name, rows in tables.items():
                self.con.from_arrow(rows).insert_into(name)
            self.held += [samples] if samples else []
        self.con.execute(
            "DELETE FROM stored_fields WHERE rowid NOT IN (SELECT min(rowid) FROM stored_fields GROUP BY field_id)"
        )

    def arrange(self) -> None:
        """Work out the runs. Whatever needs samples is asked of the executors."""
        store.arrange(self.con, now(), self.job.force)
        layout.run_step(self.con, "wanted_keys")
        self._trim()
        self._check_named_runs()
        self._drop_unused()
        self._add_results()

    def _trim(self) -> None:
        """Drop what has been replaced, and what two tasks both found in copies of one file."""
        wanted = set(
            self.con.execute(
                """SELECT name, key FROM wanted_keys
                   WHERE name = ? OR (name, key, stamp) IN (SELECT (name, key, stamp) FROM their_keys)""",
                [layout.SAMPLES],
            ).fetchall()
        )
        whole: list[Keyed] = []
        mixed: list[Keyed] = []
        for part, keys in self.held:
            kept = [key for key in keys if (part.table, key) in wanted]
            wanted -= {(part.table, key) for key in kept}
            if kept:
                (whole if kept == keys else mixed).append(Keyed(part, kept))
        self.held = whole + self._map(self.job.trim, mixed)
        for each in self.held:
            layout.note_keys(self.con, *each)

    def _check_named_runs(self) -> None:
        """The check needs to know only which series each file has, so one blank sample stands for each."""
        extended = f"SELECT content_id FROM stored_run_readings WHERE run_id IN ({store.EXTENDED_RUNS})"
        contents = {key for (key,) in self.con.execute(extended).fetchall()}
        narrowed = [Keyed(part, [key for key in keys if key in contents]) for part, keys in self._samples()]
        blank = "content_id, 0 AS position, series_id, 0 AS field_id, 0 AS raw_value, NULL AS line, NULL AS n"
        for rows in self._map(partial(self.job.distinct, blank), [each for each in narrowed if each.keys]):
            self.con.from_arrow(rows).insert_into(layout.SAMPLES)
        store.check_named_runs(self.con)

    def _drop_unused(self) -> None:
        if self.con.execute("FROM unused_contents LIMIT 1").fetchall():
            self.con.execute("CREATE TEMP TABLE used (series_id BIGINT, field_id BIGINT)")
            for rows in self._map(partial(self.job.distinct, "series_id, field_id"), self._samples()):
                self.con.from_arrow(rows).insert_into("used")
            store.drop_unused(self.con, "used")

    def _add_results(self) -> None:
        # Runs whose samples share a file go to one task.
        self.con.execute(
            f"""CREATE TEMP TABLE located AS
                SELECT r.*, k.path AS part FROM stored_run_readings AS r
                JOIN {layout.KEYS} AS k ON k.name = '{layout.SAMPLES}' AND k.key = r.content_id WHERE r.counted;
                UPDATE wanted_keys SET place = first.place
                FROM (SELECT run_id, rank() OVER (ORDER BY min(part)) AS place FROM located GROUP BY run_id) AS first
                WHERE name = '{layout.RESULTS}' AND key = first.run_id"""
        )
        work = []
        for runs in layout.missing_keys(self.con, layout.RESULTS, _TASK_SAMPLES):
            readings = self.con.sql(layout.rows_of(self.con, "located", "run_id", runs)).to_arrow_table()
            work.append((readings.drop_columns("part"), readings["part"].unique().to_pylist()))
        for each in self._map(partial(self.job.results, self.con.table("stored_fields").to_arrow_table()), work):
            layout.note_keys(self.con, *each)
            self.held.append(each)

    def _samples(self) -> list[Keyed]:
        return [each for each in self.held if each.part.table == layout.SAMPLES]

    def _map(self, function: Callable[[_In], _Out], items: Sequence[_In]) -> list[_Out]:
        """A task for each item. Spark starts only once there is one."""
        if not items:
            return []
        with session.explained("Spark gave up, and the export was not modified"):
            return list(self.spark().sparkContext.parallelize(items, len(items)).map(function).collect())


def _entries(paths: Sequence[StrPath], project: Project, target: Export) -> list[Entry]:
    if odd := [path for path in map(str, paths) if path == STDIN or "://" in path]:
        raise BenchError(f"{odd[0]}: the executors read logs from a folder that they all have mounted. Name one.")
    own = f"{target.folder.root}/{MANIFEST}"
    with ExitStack() as cleanup:
        return [entry for entry in discover(paths, project, cleanup) if entry.location != own]


def _held(con: DuckDBPyConnection, export: Export) -> list[Keyed]:
    keys = defaultdict(list, con.execute("SELECT path, list(key) FROM their_keys GROUP BY path").fetchall())
    return [Keyed(part, keys[part.path]) for part in export.parts if part.table in layout.BULK]


def _groups(tasks: Sequence[Task], cores: int) -> list[list[Task]]:
    weights = [task.entry.size + _TASK_BYTES // _TASK_FILES for task in tasks]
    share = min(_TASK_BYTES, sum(weights) // (cores * _TASKS_A_CORE) + 1)
    groups: dict[int, list[Task]] = defaultdict(list)
    for task, before in zip(tasks, accumulate(weights, initial=0), strict=False):
        groups[before // share].append(task)
    return list(groups.values())


def _keep_views(con: DuckDBPyConnection, project: Project) -> None:
    """The export's own views stay, and the project's join them."""
    merging.adopt_views(con, [])
    if not catalog.own_are_current(con, project):
        access.try_own_views(con, project)
