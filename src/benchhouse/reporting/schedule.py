"""Writing a report or the site to its place, and the load and render that a schedule runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import BenchError
from ..project import Project, StrPath, as_paths
from ..rendering.outputs import Output, declared_outputs, in_project
from ..rendering.publishing import locked, refuse_database, write_file

if TYPE_CHECKING:
    from ..ingest.summary import LoadSummary


def write(output: Output, project: Project) -> Path:
    """Render an output, and return the file to open."""
    from .report import ReportFormat, render

    if output.name is None:
        from .site import render_site

        if output.format not in (None, ReportFormat.HTML):
            raise BenchError(f"The site is HTML. For {output.format}, name a report.")
        return render_site(output.out, run=output.run, db=project.db)
    if output.out.is_dir():
        raise BenchError(f"{output.out} is a folder. Name a file for this report, such as {output.name}.html.")
    refuse_database(output.out)
    form = ReportFormat.chosen(output.format, output.out)
    output.out.parent.mkdir(parents=True, exist_ok=True)
    with locked(output.out.parent):  # Of two overlapping runs, the one that writes last must have read last.
        write_file(output.out, render(output.name, form, run=output.run, db=project.db))
    return output.out


@dataclass
class Refresh:
    """What `refresh` did."""

    load: LoadSummary | None = None
    written: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Why an output could not be rendered. Each of those is as it was."""


def refresh(paths: StrPath | Iterable[StrPath] = (), *, db: StrPath | None = None) -> Refresh:
    """Load `paths`, or else the `sources` of bench.toml, then render its `[[reports]]`, or else the site."""
    from ..loading import load

    project, done = Project.find(db), Refresh()
    outputs = declared_outputs(project) or [Output(project.folder / "site")]
    sources = as_paths(paths) or [in_project(project, str(each)) for each in project.settings.get("sources", [])]
    if sources:
        done.load = load(sources, db=project.db)
    for output in outputs:
        try:
            done.written.append(write(output, project))
        except BenchError as error:
            done.errors.append(f"{output.out} was not updated: {error}")
        except OSError as error:
            done.errors.append(f"{output.out} was not updated: {error.strerror}.")
    return done
