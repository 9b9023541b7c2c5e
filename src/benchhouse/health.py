"""What a warehouse holds, and whether it is sound."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from .project import Project, StrPath
from .rendering.tables import as_records, fetch
from .warehouse import access, integrity


@dataclass(frozen=True)
class Status:
    """Times are UTC."""

    path: Path
    size_bytes: int
    format: int
    is_current: bool
    """False if `bench views sync` has something to install."""
    files: int
    skipped_files: int
    failed_files: int
    runs: int
    runs_by_loader: dict[str, int]
    series: int
    samples: int
    first_run_at: datetime | None
    last_run_at: datetime | None
    last_load_at: datetime | None
    errors: int
    warnings: int
    views: int
    own_views: int
    faults: list[str] | None
    """Orphaned rows, unreadable views and repeated grains. None if they were not looked for."""


_FIGURES = """
    SELECT
        (SELECT max(number) FROM stored_migrations) AS format,
        count(*) FILTER (outcome = 'loaded') AS files,
        count(*) FILTER (outcome = 'skipped') AS skipped_files,
        count(*) FILTER (outcome = 'failed') AS failed_files,
        max(greatest(loaded_at, forced_at)) AS last_load_at,
        (SELECT count(*) FROM stored_runs) AS runs,
        (SELECT min(started_at) FROM stored_runs) AS first_run_at,
        (SELECT max(started_at) FROM stored_runs) AS last_run_at,
        (SELECT count(*) FROM stored_series) AS series,
        (SELECT coalesce(sum(samples), 0) FROM stored_readings JOIN stored_run_readings USING (reading_id)
         WHERE counted) AS samples,
        (SELECT count(*) FROM problems_v1 WHERE severity = 'error') AS errors,
        (SELECT count(*) FROM problems_v1 WHERE severity = 'warning') AS warnings,
        (SELECT count(*) FROM stored_definitions) AS views,
        (SELECT count(*) FROM stored_definitions WHERE origin = 'user') AS own_views
    FROM stored_files"""


def status(*, db: StrPath | None = None, check: bool = True) -> Status:
    """Describe a warehouse, as `bench status` does. `check` reads every view, which takes long on a large one."""
    project = Project.find(db)
    with access.read(project) as con:
        [figures] = as_records(*fetch(con.execute(_FIGURES)))
        loaders = con.execute("SELECT loader, count(*) FROM stored_runs GROUP BY loader ORDER BY 2 DESC, 1").fetchall()
        return Status(
            path=project.db,
            size_bytes=project.db.stat().st_size,
            is_current=access.is_current(con, project),
            runs_by_loader=dict(loaders),
            faults=integrity.faults(con) if check else None,
            **figures,
        )
