"""`bench report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BenchError
from .options import Db, say


def command(
    name: Annotated[str | None, typer.Argument(help="The report. Leave it out for the whole site.")] = None,
    run: Annotated[str | None, typer.Option(metavar="SELECTOR", help="Default: each series' newest result.")] = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="text|markdown|html|csv", help="Default: by --out's suffix.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="A file, or the site's folder.")] = None,
    db: Db = None,
) -> None:
    """Render one report, or the whole site.

    \b
    Examples:
      bench report shark --out shark.html
      bench report --out site/
    """
    from ..project import Project
    from ..rendering.report import render, report_folders

    if out is None and name:
        sys.stdout.write(render(name, form or "text", run=run, db=db))
        return
    project = Project.find(db)
    if out is None:
        raise BenchError(f"Name a report ({', '.join(report_folders(project))}), or give --out FOLDER for the site.")
    from ..rendering.schedule import Output

    written = Output(out, name, form, run).write(project)
    if not name:
        say(f"Wrote the site. Open {written.absolute().as_uri()}")
