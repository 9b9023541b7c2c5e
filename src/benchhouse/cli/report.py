"""`bench report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BenchError
from .options import Db, say

_BY_SUFFIX = {".html": "html", ".md": "markdown", ".csv": "csv"}


def command(
    name: Annotated[str | None, typer.Argument(help="The report. Leave it out to render all that have data.")] = None,
    run: Annotated[str | None, typer.Option(metavar="SELECTOR", help="Default: each series' newest result.")] = None,
    form: Annotated[
        str | None, typer.Option("--format", metavar="text|markdown|html|csv", help="Default: by --out's suffix.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="A file, or a folder for all reports.")] = None,
    db: Db = None,
) -> None:
    """Render reports.

    \b
    Examples:
      bench report shark --out shark.html
      bench report --out site/
    """
    from ..rendering.report import render, report_folders

    if name:
        text = render(name, form or _BY_SUFFIX.get(out.suffix if out else "", "text"), run=run, db=db)
        if out:
            out.write_text(text, "utf-8")
        else:
            sys.stdout.write(text)
        return
    if out is None:
        raise BenchError(f"Name a report ({', '.join(report_folders())}), or give --out FOLDER for all of them.")
    out.mkdir(parents=True, exist_ok=True)
    for each in report_folders():
        (out / f"{each}.html").write_text(render(each, "html", run=run, db=db), "utf-8")
        say(f"Wrote {out / each}.html")
