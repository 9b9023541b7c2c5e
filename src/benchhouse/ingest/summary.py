"""What a load did."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

UNREAD_KINDS = ("damaged", "unreadable")


class FileOutcome(NamedTuple):
    path: str
    outcome: str
    """`loaded`, `unchanged`, `skipped` or `failed`."""
    detail: str | None
    """The loaders that read it, or why it was skipped."""
    samples: int = 0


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

    def count(self, outcome: str) -> int:
        return sum(each.outcome == outcome for each in self.files)

    @property
    def ok(self) -> bool:
        """Whether everything that was recognised could be read. A benchmark that failed does not count against it."""
        return not any(each.kind in UNREAD_KINDS for each in self.problems)


def describe_files(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    """Add the files and problems that have been gathered since `store.begin`."""
    outcomes = con.execute(
        """SELECT path, outcome, coalesce(loader, message), coalesce(samples, 0)
           FROM new_files
           LEFT JOIN (SELECT file_id, message FROM new_problems WHERE kind = 'skipped' AND reading_id IS NULL)
               USING (file_id)
           LEFT JOIN (SELECT file_id, sum(samples) AS samples FROM new_readings GROUP BY file_id) USING (file_id)
           WHERE outcome <> 'archive'"""
    )
    summary.files = sorted([*summary.files, *map(FileOutcome._make, outcomes.fetchall())], key=lambda each: each.path)
    problems = con.execute(
        """SELECT path, line, severity, kind, message, benchmark
           FROM new_problems JOIN new_files USING (file_id)
           WHERE severity <> 'info'
           ORDER BY NOT list_contains(?, kind), severity, path, position""",
        [UNREAD_KINDS],
    )
    summary.problems = list(map(LoadProblem._make, problems.fetchall()))


def describe_runs(con: DuckDBPyConnection, summary: LoadSummary) -> None:
    """Add what `store.finish` made of them."""
    [(summary.runs, summary.samples, summary.removed)] = con.execute(
        """SELECT
               (SELECT count(*) FROM stored_runs SEMI JOIN changed_runs USING (run_id)),
               (SELECT coalesce(sum(samples), 0)
                FROM new_readings JOIN stored_run_readings USING (reading_id) SEMI JOIN changed_runs USING (run_id)
                WHERE counted),
               (SELECT count(DISTINCT execution_id) FROM members SEMI JOIN new_readings USING (reading_id)
                WHERE is_removed)"""
    ).fetchall()
