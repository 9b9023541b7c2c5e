"""`bench report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BenchError
from . import completion
from .options import Db, Run, file_or_stdout, say


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", autocompletion=completion.reports, help="The report; none for the whole site."),
    ] = None,
    run: Run = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="<text|csv|json|markdown|html>", help="Default: by --out's suffix, else text."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", callback=file_or_stdout, help="A file, or the site's folder.")
    ] = None,
    db: Db = None,
) -> None:
    """Render one report, or the whole site.

    \b
    Examples:
      bench report shark --out shark.html
      bench report --out site/
    """
    from ..project import Project
    from ..reporting.report import render, report_folders

    if out is None and name:
        sys.stdout.write(render(name, form or "text", run=run, db=db))
        return
    project = Project.find(db)
    if out is None:
        raise BenchError(f"Name a report ({', '.join(report_folders(project))}), or give --out FOLDER for the site.")
    from ..rendering.outputs import Output
    from ..reporting.schedule import write

    written = write(Output(out, name, form, run), project)
    if not name:
        say(f"Wrote the site. Open {written.absolute().as_uri()}")
