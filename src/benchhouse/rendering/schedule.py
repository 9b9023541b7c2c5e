"""The `[[reports]]` of bench.toml, and the load and render that a schedule runs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BenchError
from ..project import Project, StrPath

if TYPE_CHECKING:
    from ..ingest.summary import LoadSummary


@dataclass(frozen=True)
class Output:
    """One report and its file, or with no name the site and its folder."""

    out: Path
    name: str | None = None
    format: str | None = None
    run: str | None = None

    def write(self, project: Project) -> Path:
        """Render it, and return the file to open."""
        from .publishing import locked, write_file
        from .report import ReportFormat, render

        if self.name is None:
            from .site import render_site

            if self.format not in (None, ReportFormat.HTML):
                raise BenchError(f"The site is HTML. For {self.format}, name a report.")
            return render_site(self.out, run=self.run, db=project.db)
        form = ReportFormat.chosen(self.format, self.out)
        if self.out.is_dir():
            raise BenchError(f"{self.out} is a folder. Name a file for this report, such as {self.name}.html.")
        if os.path.realpath(self.out) == os.path.realpath(project.db):
            raise BenchError(f"{self.out} is the warehouse. Write the report to another file.")
        self.out.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.out.parent):  # Of two overlapping runs, the one that writes last must have read last.
            write_file(self.out, render(self.name, form, run=self.run, db=project.db))
        return self.out


@dataclass
class Refresh:
    """What `refresh` did."""

    load: LoadSummary | None = None
    written: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Why an output could not be rendered. Each of those is as it was."""


def declared_outputs(project: Project) -> list[Output]:
    outputs = []
    for number, entry in enumerate(project.entries("reports", dict.fromkeys(Output.__dataclass_fields__, str)), 1):
        if not entry.get("out"):
            raise BenchError(f"{project.config_path}: [[reports]] number {number} needs out, its file or folder.")
        settings: dict[str, Any] = entry | {"out": _in_project(project, entry["out"])}
        outputs.append(Output(**settings))
    return outputs


def refresh(paths: Iterable[StrPath] = (), *, db: StrPath | None = None) -> Refresh:
    """Load `paths`, or else the `sources` of bench.toml, then render its `[[reports]]`, or else the site."""
    from ..ingest.loading import load

    project, done = Project.find(db), Refresh()
    outputs = declared_outputs(project) or [Output(project.folder / "site")]
    sources = list(paths) or [_in_project(project, str(each)) for each in project.settings.get("sources", [])]
    if sources:
        done.load = load(sources, db=project.db)
    for output in outputs:
        try:
            done.written.append(output.write(project))
        except BenchError as error:
            done.errors.append(f"{output.out} was not updated: {error}")
        except OSError as error:
            done.errors.append(f"{output.out} was not updated: {error.strerror}.")
    return done


def _in_project(project: Project, path: str) -> Path:
    return project.folder / os.path.expanduser(path)
