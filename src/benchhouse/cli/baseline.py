"""`bench baseline`."""

import sys
from dataclasses import astuple, fields
from typing import Annotated

import typer

from ..rendering.numbers import counted
from ..rendering.tables import RowFormat, write_rows
from .options import Db, Format, say

app = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME", help="The baseline's name.")]


@app.callback(invoke_without_command=True)
def command(context: typer.Context, form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """Name the runs to compare with. Alone, it lists the baselines.

    \b
    Examples:
      bench baseline set release 4f2a9c1
      bench compare release latest
    """
    context.obj = db
    if context.invoked_subcommand is None:
        list_(context, form)


@app.command("set")
def set_(
    context: typer.Context,
    name: Name,
    selector: Annotated[str, typer.Argument(metavar="[SELECTOR]", help="The runs to pin.")] = "latest",
    db: Db = None,
) -> None:
    """Pin runs under a name, in place of any that had it."""
    from ..comparing.baselines import pin_baseline

    pinned = pin_baseline(name, selector, db=db or context.obj)
    say(f"The baseline {name} is {counted(pinned.runs, 'run')}; the newest is {pinned.newest_run}.")


@app.command("list")
def list_(context: typer.Context, form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """List the baselines, most recently pinned first."""
    from ..comparing.baselines import Baseline, baselines

    found = baselines(db=db or context.obj)
    write_rows([each.name for each in fields(Baseline)], map(astuple, found), form, sys.stdout)
    if not found:
        say("There are no baselines. Pin one with: bench baseline set NAME [SELECTOR]")


@app.command("remove")
def remove(context: typer.Context, name: Name, db: Db = None) -> None:
    """Forget a name. Its runs stay."""
    from ..comparing.baselines import remove_baseline

    remove_baseline(name, db=db or context.obj)
    say(f"Removed the baseline {name}.")
