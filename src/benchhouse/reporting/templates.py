"""The Jinja environment of one output format, and errors that name the template and line."""

import html
import json
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ..errors import BenchError
from ..rendering import numbers, tables
from ..rendering.escape import for_markdown, for_terminal
from ..rendering.names import settings
from . import geometry
from .queries import BUILT_IN

LAYOUT = BUILT_IN / "layout"


class Templates(jinja2.Environment):
    """Finds templates under the built-in reports folder."""

    def __init__(self, form: str) -> None:
        super().__init__(
            loader=jinja2.FileSystemLoader(BUILT_IN),
            autoescape=form == "html",
            finalize=(lambda value: "" if value is None else value) if form == "html" else None,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        )
        self.form = form
        self._overlays: dict[Path, jinja2.Environment] = {}
        self.filters.update(
            digits=numbers.digits,
            scaled=numbers.scaled,
            counted=numbers.counted,
            change=numbers.change,
            times=numbers.times,
            p_value=numbers.p_value,
            commit=numbers.short_commit,
            moment=moment,
            pairs=pairs,
            from_json=json.loads,
            for_terminal=for_terminal,
            for_markdown=for_markdown,
        )
        self.tests["drawable"] = geometry.drawable
        self.globals.update(
            lay_out=tables.lay_out,
            html_rows=html_rows,
            columns=columns,
            geometry=geometry,
            asset=asset,
            charts=_Charts(self),
        )

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A row's column comes before a dict's method, so that a column may be called `values` or `items`."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def within(self, folder: Path) -> jinja2.Environment:
        """The same environment, looking in a report's own folder first, and last in those beside it."""
        if folder not in self._overlays:
            self._overlays[folder] = self.overlay(
                loader=jinja2.FileSystemLoader([folder, BUILT_IN, folder.parent], "utf-8-sig")
            )
        return self._overlays[folder]

    def layout(self, **context: Any) -> Any:
        """The `ui` macros."""
        return self.get_template(f"layout/{self.form}.j2").make_module(context)


class _Charts:
    """The macros of `layout/charts.j2`, compiled on first use. Outside HTML this is false and they draw nothing."""

    def __init__(self, templates: Templates) -> None:
        self._templates = templates

    def __bool__(self) -> bool:
        return self._templates.form == "html"

    @cached_property
    def _macros(self) -> Any:
        return self._templates.get_template("layout/charts.j2").module

    def __getattr__(self, name: str) -> Any:
        return getattr(self._macros, name) if self else lambda *_, **__: ""


@contextmanager
def located_errors(folder: Path) -> Iterator[None]:
    """Turn whatever a template raises into a message with its file and line, preferring the report's own files."""
    try:
        yield
    except BenchError:
        raise
    except jinja2.TemplateSyntaxError as error:
        raise BenchError(f"{error.filename}:{error.lineno}: {error.message}") from None
    except Exception as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.endswith(".j2")]
        own = [each for each in frames if Path(each.filename).is_relative_to(folder)] or frames
        where = f"{own[-1].filename}:{own[-1].lineno}" if own else folder
        cause = f"there is no template {error.name}" if type(error) is jinja2.TemplateNotFound else str(error)
        cause = cause.replace("'dict object' has no attribute", "the row has no column")
        raise BenchError(f"{where}: {cause.rstrip('.')}.") from None


def asset(name: str) -> Markup:
    return Markup((LAYOUT / name).read_text("utf-8"))


def columns(
    headers: Sequence[str], rows: Iterable[tables.Row], left: int | Sequence[int], sparse: bool
) -> tuple[list[str], list[tables.Row], list[bool]]:
    """A table's headers, its rows, and which columns are numbers. `sparse` drops the columns that are empty."""
    held, text = list(rows), range(left) if isinstance(left, int) else left
    if uneven := next((row for row in held if len(row) != len(headers)), None):
        raise ValueError(f"a table has {len(headers)} headers and a row of {len(uneven)} cells")
    kept = [n for n in range(len(headers)) if not sparse or any(row[n] not in (None, "") for row in held)]
    if len(kept) < len(headers):
        held = [[row[n] for n in kept] for row in held]
    return [headers[n] for n in kept], held, [n not in text for n in kept]


def html_rows(rows: Iterable[tables.Row], right: Sequence[bool]) -> Markup:
    """A table's body. A loop in a template takes five times as long, and tables are most of a site."""
    tags = ['<td class="n">' if is_number else "<td>" for is_number in right]
    lines = ("".join([f"{tag}{_as_html(cell)}</td>" for tag, cell in zip(tags, row, strict=True)]) for row in rows)
    return Markup("".join([f"<tr>{line}</tr>\n" for line in lines]))


def moment(time: datetime | None) -> str:
    """A time to the minute, or the day alone for midnight, which is what a bare date is stored as."""
    return time.isoformat(" ", "minutes").removesuffix(" 00:00") if time else ""


@lru_cache(maxsize=4096)
def pairs(document: str | None) -> str:
    """Params or labels as `key=value, key=value`."""
    return settings(json.loads(document or "{}"), ", ")


def _as_html(cell: object) -> str:
    return cell if isinstance(cell, Markup) else "" if cell is None else html.escape(str(cell))
