"""Loading an export: the union of two warehouses' facts and decisions, from which runs and results follow."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from ..errors import BenchError, ReadError
from ..history.scope import moment
from ..ids import content_id
from ..ingest import store
from ..ingest.summary import FileOutcome, LoadProblem, LoadSummary, describe_runs
from ..inputs.times import now
from ..project import Project
from ..selectors import select
from ..warehouse import catalog, memory
from ..warehouse.view_files import USER, ViewFile
from . import layout
from .folder import Export, Folder, explained

FACTS = ("files", "readings", "problems")
DECISIONS = ("commits", "commit_names", "acknowledgements", "mutes", "withdrawals")


class Choice(NamedTuple):
    """Which runs of an export to take. Without selectors or a start, all."""

    selectors: Sequence[str] = ()
    since: datetime | str | None = None


def origin(project: Project, folder: Folder) -> int:
    """Tells that an export still lies where this warehouse wrote it, and names neither path."""
    return content_id(str(project.db.resolve()), folder.root)


def match_files(con: DuckDBPyConnection, export: Export, registry: int, force: bool = False) -> None:
    con.execute("SET VARIABLE registry = ?", [registry])
    con.execute("SET VARIABLE forced_at = CAST(? AS TIMESTAMP)", [now() if force else None])
    layout.run_step(con, "list_both")
    _expose_samples(con, export, "SELECT content_id FROM lone_readings WHERE theirs")
    layout.run_step(con, "match_files")


def merge(
    con: DuckDBPyConnection,
    project: Project,
    export: Export,
    registry: int,
    summary: LoadSummary,
    choice: Choice,
    force: bool = False,
) -> None:
    """Merge an export into a writable connection, and add to the summary what that did."""
    with explained(f"{export.folder.name} cannot be loaded, and the warehouse was not modified"):
        chosen = _chosen_readings(export, project, choice) if any(choice) else None
        layout.expose(con, export.folder, export.parts)
        con.execute("SET VARIABLE whole = ?", [chosen is None])
        con.execute("CREATE OR REPLACE TEMP TABLE chosen_readings AS SELECT unnest(?::BIGINT[])", [chosen or []])
        match_files(con, export, registry, force)
        layout.run_step(con, "merge_facts")
        layout.run_step(con, "merge_decisions")
        _describe_files(con, summary)
        changes = [_adopt(con, name) for name in FACTS]
        if any(changes):
            _expose_samples(con, export, "FROM arriving_contents")
            memory.limit(con)
            layout.run_step(con, "add_samples")
            memory.lift(con)
            _work_out_runs(con, summary)
        layout.run_step(con, "merge_baselines")
        changes += [_adopt(con, name) for name in (*DECISIONS, "baselines")]
        notes: list[str] = []
        changes += [_adopt_rules(con, project, notes), adopt_views(con, notes)]
    summary.problems += (LoadProblem(export.folder.name, None, "warning", "export", note, None) for note in notes)
    summary.written |= any(changes)


def adopt_views(con: DuckDBPyConnection, notes: list[str]) -> bool:
    """Install the export's views and macros that the warehouse lacks. A name that it has keeps its meaning."""
    present = catalog.installed(con)
    rows = con.execute("SELECT name, sql, origin FROM their_definitions ORDER BY name").fetchall()
    theirs = {name: ViewFile(name, sql, f"{name} (as exported)", origin) for name, sql, origin in rows}
    differing = [name for name, each in theirs.items() if name in present and each.sql != present[name].sql]
    if own := [name for name in differing if theirs[name].origin == USER]:
        notes.append(f"its {', '.join(own)} differs from the one installed here, which stays")
    lacking = {name: each for name, each in theirs.items() if name not in present}
    if not lacking:
        return False
    from ..warehouse.graph import Graph

    for name in filter(lacking.__contains__, Graph(present | lacking).in_order(lacking)):
        con.execute("COMMIT; BEGIN")  # Of a private copy. One faulty view must not hold up the rest.
        try:
            catalog.add(con, lacking[name])
        except BenchError as error:
            con.execute("ROLLBACK; BEGIN")
            notes.append(f"left out {error}")
    return catalog.installed(con).keys() != present.keys()


def _chosen_readings(export: Export, project: Project, choice: Choice) -> list[int]:
    try:
        since = moment(choice.since, project) if choice.since else datetime.min
    except ReadError as error:
        raise BenchError(f"--since: {error}. Give a date, or a span such as 2w.") from None
    with layout.opened(export, project) as con:
        con.execute(f"CREATE TEMP VIEW {layout.RESULTS} AS FROM their_results")  # It hides the empty table.
        runs = " UNION ".join(f"({select(con, project, each).runs})" for each in choice.selectors)
        rows = con.execute(
            f"""SELECT DISTINCT reading_id FROM stored_run_readings JOIN stored_runs USING (run_id)
                WHERE started_at >= ? {f"AND run_id IN ({runs})" if runs else ""}""",
            [since],
        ).fetchall()
    if not rows:
        raise BenchError(f"{export.folder.name} has no such run since {since:%Y-%m-%d %H:%M}. Nothing was loaded.")
    return [reading_id for (reading_id,) in rows]


def _adopt(con: DuckDBPyConnection, name: str) -> bool:
    """Make a table hold what was merged, and say whether it did not already."""
    ours, merged = f"stored_{name}", f"merged_{name}"
    if not con.execute(f"(FROM {ours} EXCEPT FROM {merged}) UNION ALL (FROM {merged} EXCEPT FROM {ours})").fetchone():
        return False
    con.execute(f"DELETE FROM {ours}; INSERT INTO {ours} FROM {merged}")
    return True


def _expose_samples(con: DuckDBPyConnection, export: Export, contents: str) -> None:
    """Show as `needed_samples` only those of the export's files that hold some of these contents."""
    found = con.execute(
        f"SELECT DISTINCT path FROM their_keys WHERE name = ? AND key IN ({contents})", [layout.SAMPLES]
    )
    needed = {path for (path,) in found.fetchall()}
    parts = [part for part in export.of(layout.SAMPLES) if part.path in needed]
    layout.show(con, export.folder, parts, layout.SAMPLES, "needed_samples")


def _work_out_runs(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    store.begin(con)
    con.execute("INSERT INTO suppliers FROM leaving_contents; INSERT INTO disputed_series FROM disputed_arrivals")
    store.finish(con, now())
    describe_runs(con, summary, "(FROM arriving_readings WHERE content_id IS NOT NULL)")


def _describe_files(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    rows = con.execute(
        """SELECT path, if(samples IS NULL, 'unchanged', 'loaded'), loader, coalesce(samples, 0)
           FROM their_files
           LEFT JOIN (SELECT file_id, sum(samples) AS samples FROM arriving_readings GROUP BY file_id) USING (file_id)
           WHERE outcome = 'loaded' AND (getvariable('whole') OR file_id IN (SELECT file_id FROM merged_files))
           ORDER BY path, loaded_at"""
    )
    summary.files += map(FileOutcome._make, rows.fetchall())


def _adopt_rules(con: DuckDBPyConnection, project: Project, notes: list[str]) -> bool:
    """Its rules go last, where they win, in place of any for the same patterns."""
    rule = "SELECT * EXCLUDE (position) FROM"
    if not con.execute(f"{rule} their_rules EXCEPT {rule} stored_rules").fetchall():
        return False
    if project.sets_rules:
        notes.append(f"it has [[metrics]] rules that {project.config_path} lacks, and only that file's apply here")
        return False
    con.execute(
        """DELETE FROM stored_rules
           WHERE (benchmark_like, metric_like) IN (SELECT (benchmark_like, metric_like) FROM their_rules);
           INSERT INTO stored_rules
           SELECT * REPLACE (position + (SELECT coalesce(max(position), 0) FROM stored_rules) AS position)
           FROM their_rules"""
    )
    return True
