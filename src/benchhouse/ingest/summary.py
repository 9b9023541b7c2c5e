"""What a load did."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..rendering.names import settings

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

UNREAD_KINDS = ("damaged", "unreadable")
_METRICS_SHOWN = 3


class FileOutcome(NamedTuple):
    path: str
    outcome: str
    """`loaded`, `unchanged`, `skipped` or `failed`."""
    detail: str | None
    """The loaders that read it, or why it was skipped."""
    samples: int = 0


class FilePreview(NamedTuple):
    """What a file would give."""

    runs: int
    series: int
    metrics: str
    """Each with its base unit, and the direction that is better."""
    first_sample: str


class LoadProblem(NamedTuple):
    path: str
    line: int | None
    severity: str
    kind: str
    message: str
    benchmark: str | None


@dataclass
class LoadSummary:
    files: list[FileOutcome] = field(default_factory=list)
    problems: list[LoadProblem] = field(default_factory=list)
    """Errors and warnings in the files that were read, errors first."""
    runs: int = 0
    """Runs that are new or have other samples than before."""
    samples: int = 0
    """Samples of the files that were read, counting each execution once."""
    removed: int = 0
    """Runs in those files that were left out because they had been removed."""
    written: bool = False
    previews: dict[str, FilePreview] = field(default_factory=dict)
    """By path; only in a dry run."""

    def count(self, outcome: str) -> int:
        return sum(each.outcome == outcome for each in self.files)

    @property
    def ok(self) -> bool:
        """Whether everything that was recognised could be read. A benchmark that failed does not count against it."""
        return not any(each.kind in UNREAD_KINDS for each in self.problems)


def describe_files(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    """Add the files that have been gathered since `store.begin`."""
    outcomes = con.execute(
        """SELECT path, outcome, coalesce(loader, message), coalesce(samples, 0)
           FROM new_files
           LEFT JOIN (SELECT file_id, message FROM new_problems WHERE kind = 'skipped' AND reading_id IS NULL)
               USING (file_id)
           LEFT JOIN (SELECT file_id, sum(samples) AS samples FROM new_readings GROUP BY file_id) USING (file_id)
           WHERE outcome <> 'archive'"""
    )
    summary.files = sorted([*summary.files, *map(FileOutcome._make, outcomes.fetchall())], key=lambda each: each.path)


def describe_problems(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    """Add their problems, after `store.finish`. A failure that several files tell of is listed once; damage always."""
    problems = con.execute(
        """SELECT path, line, severity, kind, message, benchmark
           FROM new_problems JOIN new_files USING (file_id)
           WHERE severity <> 'info' AND (
               reading_id IS NULL OR list_contains($1, kind)
               OR reading_id IN (SELECT reading_id FROM stored_run_readings WHERE counted)
           )
           ORDER BY NOT list_contains($1, kind), severity, path, position""",
        [UNREAD_KINDS],
    )
    summary.problems = list(map(LoadProblem._make, problems.fetchall()))


def describe_runs(con: DuckDBPyConnection, summary: LoadSummary, readings: str = "new_readings") -> None:
    """Add what `store.finish` made of these readings."""
    # One load can take several exports, and a later one can change the runs of an earlier.
    con.execute(
        "CREATE TEMP TABLE IF NOT EXISTS touched_runs (run_id BIGINT); INSERT INTO touched_runs FROM changed_runs"
    )
    [(summary.runs, samples, removed)] = con.execute(
        f"""SELECT
               (SELECT count(*) FROM stored_runs SEMI JOIN touched_runs USING (run_id)),
               (SELECT coalesce(sum(samples), 0)
                FROM {readings} JOIN stored_run_readings USING (reading_id) SEMI JOIN changed_runs USING (run_id)
                WHERE counted),
               (SELECT count(DISTINCT execution_id) FROM members SEMI JOIN {readings} USING (reading_id)
                WHERE is_removed)"""
    ).fetchall()
    summary.samples += samples
    summary.removed += removed


def preview_files(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    """Add the series of the files that were read, after `store.finish`."""
    found = con.execute(
        """SELECT
               path, count(DISTINCT reading_id), count(DISTINCT series_id),
               list_sort(list(DISTINCT concat(e.metric, ' [' || e.unit || ']', ' ' || e.better))),
               arg_min((line, benchmark, params, e.metric, raw_value, raw_unit, kind), (ordinal, s.position))
           FROM new_files
           JOIN new_readings USING (file_id)
           JOIN stored_samples AS s USING (content_id)
           JOIN stored_series AS e USING (series_id)
           JOIN stored_fields USING (field_id)
           GROUP BY path"""
    )
    for path, runs, series, metrics, (line, benchmark, params, metric, value, unit, kind) in found.fetchall():
        if len(metrics) > _METRICS_SHOWN:
            metrics[_METRICS_SHOWN:] = [f"and {len(metrics) - _METRICS_SHOWN:,} more"]
        case = f"{benchmark} {settings(json.loads(params))}".rstrip()
        sample = (
            f"{case}: {metric} = {value:.12g}{f' {unit}' if unit else ''} ({kind}{f', line {line}' if line else ''})"
        )
        summary.previews[path] = FilePreview(runs, series, ", ".join(metrics), sample)
