"""`bench load`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..rendering.escape import for_terminal
from ..rendering.names import place
from ..rendering.numbers import counted
from ..rendering.tables import RowFormat, write_rows
from . import completion
from .options import Db, Format, pairs, say

if TYPE_CHECKING:
    from ..ingest.plan import Task
    from ..ingest.summary import LoadProblem, LoadSummary

_LISTED = 10

LoaderName = Annotated[
    str | None,
    typer.Option(metavar="NAME", autocompletion=completion.loaders, help="Read every file with this loader."),
]
Run = Annotated[str | None, typer.Option(metavar="NAME", help="Join the files into one named run.")]
Commit = Annotated[str | None, typer.Option(metavar="SHA", help="The commit that was measured.")]
Branch = Annotated[str | None, typer.Option(metavar="NAME", help="The branch that was measured.")]
Time = Annotated[str | None, typer.Option(metavar="DATE", help="Start time of files that have none.")]
Labels = Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Label the runs. Repeatable.")]
Git = Annotated[Path | None, typer.Option(metavar="DIR", help="Order commits by this repository.")]
Strict = Annotated[bool, typer.Option("--strict", help="Load nothing if there is any error.")]
Force = Annotated[bool, typer.Option("--force", help="Read known or removed files again, and give them these options.")]


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files, folders, archives, exports, or -.")],
    loader: LoaderName = None,
    run: Run = None,
    commit: Commit = None,
    branch: Branch = None,
    time: Time = None,
    label: Labels = None,
    git: Git = None,
    select: Annotated[
        list[str] | None, typer.Option(metavar="SELECTOR", help="Take only these runs of an export. Repeatable.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Take only an export's runs from then on.")] = None,
    strict: Strict = False,
    force: Force = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be read, and write nothing.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print errors only.")] = False,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Load benchmark results. Formats are recognised by content, and what is already loaded is left alone.

    \b
    Examples:
      bench load logs/
      bench load results.json --commit 4f2a9c1 --label machine=a100
    """
    from ..loading import load

    summary = load(
        paths,
        db=db,
        loader=loader,
        run=run,
        commit=commit,
        branch=branch,
        time=time,
        labels=pairs("--label", label),
        git=git,
        select=select or (),
        since=since,
        strict=strict,
        force=force,
        dry_run=dry_run,
        progress=_progress_bar if sys.stderr.isatty() and not quiet else iter,
    )
    is_labelling = (run or commit or branch or time or label) and not (force or quiet)
    if is_labelling and not summary.runs and (summary.count("unchanged") or summary.count("loaded")):
        say("Nothing here is new, so no run took these options. --force gives them to the runs already stored.")
    if dry_run or form is not RowFormat.TABLE:
        _preview(summary, form)
    option = f" --db {shlex.quote(str(db))}" if db else ""
    next_step = f"bench report{option} --out site/   or   bench sql{option} 'FROM results LIMIT 10'"
    conclude(summary, strict=strict, next_step=next_step, quiet=quiet, dry_run=dry_run)


def conclude(summary: LoadSummary, *, strict: bool, next_step: str, quiet: bool = False, dry_run: bool = False) -> None:
    """Say what a load did, and exit with its status."""
    errors = [each for each in summary.problems if each.severity == "error"]
    list_problems(errors if quiet else summary.problems)
    if strict and errors:
        say(f"Nothing was loaded: --strict, and {counted(len(errors), 'error')}.")
        raise typer.Exit(1)
    if not quiet:
        _summarise(summary, dry_run, next_step)
    if not summary.count("loaded") and not summary.count("unchanged"):
        raise typer.Exit(2)
    raise typer.Exit(0 if summary.ok else 1)


def _preview(summary: LoadSummary, form: RowFormat) -> None:
    from ..ingest.summary import FileOutcome, FilePreview

    if form is not RowFormat.TABLE:
        rows = [(*each, *summary.previews.get(each.path, [None] * len(FilePreview._fields))) for each in summary.files]
        write_rows((*FileOutcome._fields, *FilePreview._fields), rows, form, sys.stdout)
        return
    # Paths and series are too wide to stand side by side in a terminal.
    for each in summary.files:
        lines = [f"{each.path}: {each.outcome}{f': {each.detail}' if each.detail else ''}"]
        if found := summary.previews.get(each.path):
            counts = counted(found.runs, "run"), counted(found.series, "series"), counted(each.samples, "sample")
            lines = [f"{each.path}: {each.detail}: {', '.join(counts)}"]
            lines += f"  metrics: {found.metrics}", f"  first:   {found.first_sample}"
        print(*map(for_terminal, lines), sep="\n", flush=True)


def _progress_bar(tasks: Sequence[Task]) -> Iterable[Task]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        reading = bar.add_task(f"Reading {counted(len(tasks), 'file')}", total=sum(task.entry.size for task in tasks))
        for task in tasks:
            yield task
            bar.advance(reading, task.entry.size)


def list_problems(problems: list[LoadProblem]) -> None:
    for each in problems[:_LISTED]:
        where = place(each.path, each.line)
        say(f"{where}: {each.severity}: {f'{each.benchmark}: ' if each.benchmark else ''}{each.message}")
    if len(problems) > _LISTED:
        say(f"... and {len(problems) - _LISTED:,} more: bench sql 'FROM problems'")


def _summarise(summary: LoadSummary, dry_run: bool, next_step: str) -> None:
    skipped = [each for each in summary.files if each.outcome == "skipped"]
    if not dry_run:
        for each in skipped[:_LISTED]:
            say(f"{each.path}: skipped: {each.detail}")
        if len(skipped) > _LISTED:
            say(f"... and {len(skipped) - _LISTED:,} more skipped: --dry-run lists them all")
    loaded = counted(summary.count("loaded"), "file")
    if summary.count("loaded"):
        news = f"{counted(summary.runs, 'run')}, {counted(summary.samples, 'sample')}"
        loaded += f" ({news if summary.runs else 'no new run'})"
    failed = f"{summary.count('failed'):,} unreadable, " if summary.count("failed") else ""
    say(
        f"{'Would load' if dry_run else 'Loaded'} {loaded}; {summary.count('unchanged'):,} unchanged, "
        f"{len(skipped):,} skipped, {failed}{counted(len(summary.problems), 'problem')}."
    )
    if summary.removed:
        say(f"Left out {counted(summary.removed, 'run')} that had been removed; --force brings them back.")
    if summary.written and summary.runs:
        say(f"Next: {next_step}")
