"""Renders one report: a folder of `.sql` files and a template.

The template gets each query's rows under the file's name, and `ui`, the layout macros of the format being
written. `report.j2` serves every format; `text.j2`, `markdown.j2` or `html.j2` replaces it for one. CSV is the
rows of `rows.sql`. Queries can read `selected_runs` and `selected_results`.
"""

import io
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from ..errors import BenchError, suggest
from ..project import Project, StrPath
from ..querying import one_line
from ..selectors import LATEST, select
from ..warehouse import access
from . import numbers, tables
from .escape import for_markdown, for_terminal

MAIN_QUERY = "rows"


class ReportFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    CSV = "csv"


def render(name: str, format: str = "text", *, run: str | None = None, db: StrPath | None = None) -> str:
    """One report as `text`, `markdown`, `html` or `csv`, on the runs that `run` selects or each series' newest."""
    if format not in list(ReportFormat):
        raise BenchError(f"There is no format {format!r}. Known: {', '.join(ReportFormat)}.")
    folders = report_folders()
    if name not in folders:
        raise BenchError(f"There is no report {name!r}.{suggest(name, folders)} Known: {', '.join(folders)}.")
    project = Project.find(db)
    with access.read(project) as con:
        select_runs(con, project, run)
        return render_folder(con, folders[name], ReportFormat(format))


def report_folders() -> dict[str, Path]:
    return {query.parent.name: query.parent for query in sorted(_built_in().glob(f"*/{MAIN_QUERY}.sql"))}


def select_runs(con: duckdb.DuckDBPyConnection, project: Project, selector: str | None) -> None:
    selection = select(con, project, selector or LATEST)
    con.execute(f"CREATE OR REPLACE TEMP TABLE selected_runs AS FROM runs_v1 WHERE run_id IN ({selection.runs})")
    con.execute(f"CREATE OR REPLACE TEMP VIEW selected_results AS {selection.results}")


def render_folder(con: duckdb.DuckDBPyConnection, folder: Path, form: ReportFormat) -> str:
    if form is ReportFormat.CSV:
        out = io.StringIO()
        tables.write_rows(*tables.fetch(_execute(con, folder / f"{MAIN_QUERY}.sql")), tables.RowFormat.CSV, out)
        return out.getvalue()
    data = {path.stem: _rows(_execute(con, path)) for path in sorted(folder.glob("*.sql"))}
    environment = _environment(folder, form)
    ui = environment.get_template(f"layout/{form}.j2").module
    return environment.select_template([f"{form}.j2", "report.j2"]).render(ui=ui, **data).strip("\n") + "\n"


def _built_in() -> Path:
    return Path(str(files("benchhouse.reports")))


def _execute(con: duckdb.DuckDBPyConnection, path: Path) -> duckdb.DuckDBPyConnection:
    try:
        return con.execute(path.read_text("utf-8"))
    except duckdb.Error as error:
        raise BenchError(f"{path}: {one_line(error)}") from None


def _rows(result: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
    columns, rows = tables.fetch(result)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _environment(folder: Path, form: ReportFormat) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, _built_in()]),
        autoescape=form is ReportFormat.HTML,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    environment.filters.update(
        digits=numbers.digits,
        scaled=numbers.scaled,
        counted=numbers.counted,
        for_terminal=for_terminal,
        for_markdown=for_markdown,
    )
    environment.globals["lay_out"] = tables.lay_out
    return environment
