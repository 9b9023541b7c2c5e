"""The whole site: an overview, histories, runs, problems, and every report that has data.

Each section is a report's folder, whose queries fetch the rows for all of its pages at once and say how many
were left out. This module deals those rows out to pages.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ..errors import BenchError
from ..project import Project, StrPath
from ..rendering.publishing import publish
from ..rendering.tables import Record
from ..selectors import Selector
from ..warehouse import access
from .queries import BUILT_IN
from .report import MAIN_QUERY, SETUP, Report, ReportFormat, repeatable, report_folders, select_runs
from .templates import Templates, asset

Pages = Iterator[tuple[str, str]]

_PAGE_ROWS = 500
_ASSETS = ("style.css", "tables.js")
_SECTIONS = {
    "index": "Overview",
    "reports": "Reports",
    "history": "History",
    "series": "Series",
    "runs": "Runs",
    "problems": "Problems",
}


def render_site(out: StrPath, *, run: Selector | None = None, db: StrPath | None = None) -> Path:
    """Write the site into the folder `out`, and return its front page. `run` selects what the reports cover."""
    project, folder = Project.find(db), Path(out)
    if folder.exists() and not folder.is_dir():
        raise BenchError(f"{folder} is a file, and the site needs a folder. For a single file, name a report.")
    with access.read(project):  # Fail before making the folder.
        pass
    publish(folder, _pages(project, run))
    return folder / "index.html"


def _pages(project: Project, selector: Selector | None) -> Pages:
    """The warehouse is opened once the folder is locked, so of two renders the later shows the newer data."""
    with access.read(project) as con:
        select_runs(con, project, selector)
        yield from Site(con).pages(report_folders(project))


class Site:
    """What templates see as `site`."""

    sections = _SECTIONS

    def __init__(self, con: duckdb.DuckDBPyConnection) -> None:
        self._con, self._templates = con, Templates("html")
        self._history = Report(con, BUILT_IN / "history")
        with repeatable(con):
            self._comparison = Report(con, BUILT_IN / "compare")
        self.series = self._history.queries["charted"].by("series_id")
        """The histories of each series that has a page."""
        self.reports: list[Record] = []
        """The named reports that have data, once they are rendered."""

    def pages(self, folders: dict[str, Path]) -> Pages:
        yield from ((name, str(asset(name))) for name in _ASSETS)
        runs = self._section("runs", self._comparison)
        by_run = {run["run_id"]: {"run": run} for run in runs.queries[MAIN_QUERY]}
        yield from self._details(runs, "runs", "run.j2", "run_id", by_run, ("results", "files", "problems", "spreads"))
        yield from self._listing(runs, "runs", "report.j2", runs.queries[MAIN_QUERY])
        by_series = {series_id: {"charted": histories} for series_id, histories in self.series.items()}
        yield from self._details(
            self._history, "series", "series.j2", "series_id", by_series, ("points", "steps", "drifts")
        )
        yield from self._listing(self._history, "series", "listing.j2", self._history.queries["listing"])
        yield self._page("problems.html", self._section("problems"), "problems")
        with repeatable(self._con):
            for name, folder in folders.items():
                yield from self._named(name, folder)
        overview = self._section("overview", self._history, self._comparison)
        yield self._page("reports.html", self._section("reports"), "reports")
        yield self._page("index.html", overview, "index", data={"newest_runs": runs.queries[MAIN_QUERY][:5]})

    def _details(
        self, report: Report, section: str, template: str, key: str, subjects: dict[int, Record], parts: Sequence[str]
    ) -> Pages:
        """A page for each subject, on which the queries `parts` hold only the rows with its `key`."""
        grouped = {name: report.queries[name].by(key) for name in parts}
        for subject, data in subjects.items():
            own = {name: rows.get(subject, ()) for name, rows in grouped.items()}
            yield self._page(f"{section}/{subject}.html", report, section, template, data | own)

    def _listing(self, report: Report, section: str, template: str, rows: Sequence[Record]) -> Pages:
        """A long list, split into pages."""
        parts = [rows[start : start + _PAGE_ROWS] for start in range(0, len(rows) or 1, _PAGE_ROWS)]
        pages = {f"{section}/page-{n}.html" if n > 1 else f"{section}.html": part for n, part in enumerate(parts, 1)}
        for name in reversed(pages):
            yield self._page(name, report, section, template, {"pages": pages, "here": name, "total": len(rows)})

    def _named(self, name: str, folder: Path) -> Pages:
        if name.lower() in _SECTIONS and name != "history":
            raise BenchError(f"{folder}: the site has its own {name}.html. Give this report another name.")
        with _rolled_back(self._con):
            prepared = {each.folder: each for each in (self._history, self._comparison)}
            report = prepared.get(folder) or Report(self._con, folder)
            if not report.has_data and name not in _SECTIONS:
                return
            download = f"{name}.csv" if report.queries.get(MAIN_QUERY) else None
            if download:
                yield download, report.render(ReportFormat.CSV)
            yield self._page(f"{name}.html", report, name if name in _SECTIONS else "reports", download=download)
            if name not in _SECTIONS:
                self.reports.append({"name": name, "title": report.title, "data_time": report.data_time})

    def _section(self, name: str, *builds_on: Report) -> Report:
        """A section that reads the temporary tables of other reports gets their queries, and so names their views."""
        report = Report(self._con, BUILT_IN / "site" / name)
        for other in builds_on:
            report.queries = other.queries | report.queries | {f"{other.folder.name}_{SETUP}": other.queries[SETUP]}
        return report

    def _page(
        self,
        name: str,
        report: Report,
        section: str,
        template: str | None = None,
        data: Record | None = None,
        download: str | None = None,
    ) -> tuple[str, str]:
        layout = {"site": self, "section": section, "root": "../" * name.count("/"), "download": download}
        return name, report.page(self._templates, template, layout, **data or {})


@contextmanager
def _rolled_back(con: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Keeps one report's temporary tables from the next."""
    con.begin()
    try:
        yield
    finally:
        con.rollback()
