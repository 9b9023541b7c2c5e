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
    if context.invoked_subcommand is None:
        list_(form, db)
    else:
        context.default_map = {context.invoked_subcommand: {"form": form.value, "db": db}}


@app.command("set")
def set_(
    name: Name,
    selector: Annotated[str, typer.Argument(metavar="SELECTOR", help="The runs to pin.")] = "latest",
    db: Db = None,
) -> None:
    """Pin runs under a name, in place of any that had it.

    \b
    Examples:
      bench baseline set release 4f2a9c1
      bench baseline set main logs/2025-11-06/
    """
    from ..comparing.baselines import pin_baseline

    pinned = pin_baseline(name, selector, db=db)
    say(f"The baseline {name} is {counted(pinned.runs, 'run')}; the newest is {pinned.newest_run}.")


@app.command("list")
def list_(form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """List the baselines, most recently pinned first.

    \b
    Examples:
      bench baseline list --format json
    """
    from ..comparing.baselines import Baseline, baselines

    found = baselines(db=db)
    write_rows([each.name for each in fields(Baseline)], map(astuple, found), form, sys.stdout)
    if not found:
        say("There are no baselines. Pin one with: bench baseline set NAME [SELECTOR]")


@app.command("remove")
def remove(name: Name, db: Db = None) -> None:
    """Forget a name. Its runs stay.

    \b
    Examples:
      bench baseline remove release
    """
    from ..comparing.baselines import remove_baseline

    remove_baseline(name, db=db)
    say(f"Removed the baseline {name}.")
