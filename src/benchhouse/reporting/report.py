"""Renders one report: a folder of `.sql` files and a template.

The template gets each query's rows under the file's name, `ui`, the layout macros of the format being written,
and `charts`. `report.j2` serves every format; `text.j2`, `markdown.j2` or `html.j2` replaces it for one. CSV and
JSON are the rows of `rows.sql`. Queries can read `selected_runs`, `selected_results`, and the temporary tables that
`setup.sql` makes.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from ..errors import BenchError, suggest
from ..project import Project, StrPath
from ..rendering import tables
from ..rendering.escape import for_page
from ..rendering.outputs import format_of
from ..rendering.tables import Record
from ..selectors import Selector, select_on_each_machine
from ..warehouse import access
from .queries import BUILT_IN, Query, views_behind

if TYPE_CHECKING:
    from .templates import Templates

MAIN_QUERY, SETUP = "rows", "setup"
_EXTENDS = re.compile(r"""{%-?\s*extends\s+["']([\w-]+)/""")


class ReportFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    CSV = "csv"
    JSON = "json"

    @classmethod
    def chosen(cls, name: str | None, out: Path | None = None) -> "ReportFormat":
        """The format that is named, else the one that the file's suffix stands for, else text."""
        known = {"table": cls.TEXT} | {form.value: form for form in cls}  # Other commands call it a table.
        if name is None:
            return known[format_of(out, known)]
        if name.lower() not in known:
            raise BenchError(f"There is no format {name!r}. Known: {', '.join(cls)}.")
        return known[name.lower()]

    @property
    def is_rows(self) -> bool:
        return self in (ReportFormat.CSV, ReportFormat.JSON)


def render(name: str, format: str = "text", *, run: Selector | None = None, db: StrPath | None = None) -> str:
    """One report as `text`, `markdown`, `html`, `csv` or `json`, on the runs of `run` or each series' newest."""
    form, project = ReportFormat.chosen(format), Project.find(db)
    folder = report_folder(project, name)
    with access.read(project) as con:
        select_runs(con, project, run)
        with repeatable(con) if form.is_rows else nullcontext():
            return Report(con, folder).render(form)


def report_folders(project: Project) -> dict[str, Path]:
    """The built-in reports and the project's own, which replace built-in ones of the same name."""
    folders = {query.parent.name: query.parent for query in sorted(BUILT_IN.glob(f"*/{MAIN_QUERY}.sql"))}
    if not project.is_checkout:
        own = project.folder / "reports"
        marks = (f"{MAIN_QUERY}.sql", "report.j2", *(f"{form}.j2" for form in ReportFormat))
        folders |= {path.parent.name: path.parent for path in sorted(own.glob("[!.]*/*")) if path.name in marks}
    return folders


def report_folder(project: Project, name: str) -> Path:
    folders = report_folders(project)
    if name not in folders:
        raise BenchError(f"There is no report {name!r}.{suggest(name, folders)} Known: {', '.join(folders)}.")
    return folders[name]


def select_runs(con: duckdb.DuckDBPyConnection, project: Project, selector: Selector | None) -> None:
    selection = select_on_each_machine(con, project, selector)
    con.execute(f"CREATE OR REPLACE TEMP TABLE selected_runs AS FROM runs_v1 WHERE run_id IN ({selection.runs})")
    con.execute(f"CREATE OR REPLACE TEMP VIEW selected_results AS {selection.results}")


@contextmanager
def repeatable(con: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Threads add floats up in varying order. That changes the last digits, which CSV prints."""
    con.execute("SET threads = 1")
    yield
    con.execute("RESET threads")


class Report:
    """A report's folder on an open warehouse in which runs have been selected."""

    def __init__(self, con: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self.con, self.folder = con, folder
        self.title = folder.name
        """What the template calls the page, once it has been rendered as HTML."""
        folders = [*self._extended(), folder]
        self.queries = {path.stem: Query(con, path) for each in folders for path in sorted(each.glob("*.sql"))}
        if SETUP in self.queries:
            self.queries[SETUP].run()

    @property
    def has_data(self) -> bool:
        return MAIN_QUERY not in self.queries or bool(self.queries[MAIN_QUERY])

    @cached_property
    def views(self) -> list[str]:
        return views_behind(self.con, self.queries.values())

    @cached_property
    def data_time(self) -> datetime | None:
        """The start of the newest run that `rows.sql` names by `started_at` or `run_id`, else of the selection."""
        rows = self.queries.get(MAIN_QUERY, ())
        if times := [row["started_at"] for row in rows if isinstance(row.get("started_at"), datetime)]:
            return max(times)  # type: ignore[no-any-return]
        named = {row.get("run_id") for row in rows}
        started = dict(self.con.execute("SELECT run_id, started_at FROM selected_runs").fetchall())
        return max((started[run] for run in named & started.keys() or started), default=None)

    def render(self, form: ReportFormat) -> str:
        if form.is_rows:
            return self._rows(tables.RowFormat(form))
        from .templates import Templates

        return self.page(Templates(form))

    def page(self, templates: "Templates", name: str | None = None, layout: Record | None = None, **data: Any) -> str:
        """Fill the report's template, or its template `name`. `layout` tells `ui` its place in a site."""
        from .templates import located_errors

        with located_errors(self.folder):
            names = [name] if name else [f"{templates.form}.j2", "report.j2", "layout/rows.j2"]
            template = templates.within(self.folder).select_template(names)
            context = {"site": None, "report": self, **(layout or {})}
            text = template.render(self.queries | context | data, ui=templates.layout(**context))
        return for_page(text.strip("\n") + "\n")

    def name_page(self, title: str) -> str:
        self.title = title
        return title

    def _rows(self, form: tables.RowFormat) -> str:
        if MAIN_QUERY not in self.queries:
            raise BenchError(f"{self.folder}: a report needs {MAIN_QUERY}.sql to be written as {form.upper()}.")
        out = io.StringIO()
        tables.write_rows(*self.queries[MAIN_QUERY].table, form, out)
        return out.getvalue()

    def _extended(self) -> list[Path]:
        """The built-in reports whose templates this one extends. It inherits their queries."""
        sources = (path.read_text("utf-8", "replace") for path in sorted(self.folder.glob("*.j2")))
        return [BUILT_IN / name for source in sources for name in _EXTENDS.findall(source)]
