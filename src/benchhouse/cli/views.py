"""`bench views`."""

import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from ..rendering.escape import for_terminal
from ..rendering.numbers import counted
from ..rendering.tables import RowFormat, write_rows
from .options import Db, Format, say

app = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME", help="A version, such as results_v1, or its alias.")]


@app.callback(invoke_without_command=True)
def command(context: typer.Context, form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """List, inspect and install versioned views. Yours go in the folder sql/.

    \b
    Examples:
      bench views
      bench views show results
    """
    if context.invoked_subcommand is None:
        list_(form, db)
    else:
        context.default_map = {context.invoked_subcommand: {"form": form.value, "db": db}}


@app.command("list")
def list_(form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """List the installed views and macros, and when each arrived (UTC).

    \b
    Examples:
      bench views list --format csv
    """
    from ..warehouse.inspection import Version, opened, versions

    with opened(db) as con:
        rows = versions(con)
    if form is RowFormat.TABLE:
        rows = [row._replace(summary=row.summary.split(". ")[0].rstrip(".")) for row in rows]
    write_rows(Version._fields, rows, form, sys.stdout)


@app.command()
def show(name: Name, form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """Show a view's summary, grain, fingerprint, columns and SQL. Other formats give its columns.

    \b
    Examples:
      bench views show results
    """
    from ..warehouse import catalog
    from ..warehouse.graph import Graph
    from ..warehouse.inspection import Column, columns, opened, resolve, versions

    with opened(db) as con:
        files = catalog.installed(con)
        file = resolve(files, name)
        version = next(each for each in versions(con) if each.name == file.name)
        rows = columns(con, file)
    if form is not RowFormat.TABLE:
        write_rows(Column._fields, rows, form, sys.stdout)
        return
    shape = f"Parameters: {', '.join(file.parameters)}" if file.is_macro else f"Grain: {', '.join(file.grain)}"
    heading = f"{file.name}: {version.origin} {version.kind}, installed {version.installed_at} UTC"
    _print([heading, file.summary, shape, f"Fingerprint: {Graph(files).fingerprint(file.name)}", ""])
    if rows:
        write_rows(Column._fields, rows, form, sys.stdout)
        print()
    _print(file.sql.splitlines())


@app.command()
def lineage(name: Name, form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """List what a view reads, down to the tables, and what reads it.

    \b
    Examples:
      bench views lineage change_points
    """
    from ..warehouse import inspection

    with inspection.opened(db) as con:
        write_rows(inspection.Relative._fields, inspection.lineage(con, name), form, sys.stdout)


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A version, or its alias.")],
    new: Annotated[str | None, typer.Argument(metavar="NEW", help="The version to compare it with.")] = None,
    form: Format = RowFormat.TABLE,
    db: Db = None,
) -> None:
    """Compare two versions: their SQL, and how many rows differ. Other formats give the counts.

    With one name, compare it with its edited file if there is one, else with the version before it.

    \b
    Examples:
      bench views diff over_budget_v1 over_budget_v2
      bench views diff over_budget
    """
    from ..project import Project
    from ..warehouse.difference import RowDifference, pair, row_difference, sql_difference
    from ..warehouse.inspection import opened

    with opened(db) as con:
        before, after = pair(con, Project.find(db), old, new)
        if form is RowFormat.TABLE:
            _print([*(sql_difference(before, after) or ["The SQL is the same."]), ""])
        if before.is_macro or after.is_macro:
            say("A macro has no rows to compare until it is called.")
        else:
            write_rows(RowDifference._fields, [row_difference(con, before, after)], form, sys.stdout)


@app.command()
def check(form: Format = RowFormat.TABLE, db: Db = None) -> None:
    """Try your sql/ folder and every view on a copy of the warehouse. Exits with 1 on an error.

    \b
    Examples:
      bench views check
    """
    from ..project import Project
    from ..warehouse import access, upkeep

    project = Project.find(db)
    if db:
        access.require(project)
    findings = upkeep.check(project)
    if form is RowFormat.TABLE:
        _print(f"{severity}: {message}" for severity, message in findings)
    else:
        write_rows(upkeep.Finding._fields, findings, form, sys.stdout)
    errors, warnings = (sum(each.severity == severity for each in findings) for severity in ("error", "warning"))
    say(f"Checked the views: {counted(errors, 'error')}, {counted(warnings, 'warning')}.")
    raise typer.Exit(1 if errors else 0)


@app.command()
def sync(
    replace: Annotated[bool, typer.Option("--replace", help="Let an installed version change its meaning.")] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Drop the versions whose files are gone.")] = False,
    db: Db = None,
) -> None:
    """Upgrade the warehouse and install your views. It takes all of the folder sql/, or none.

    \b
    Examples:
      bench views sync
      bench views sync --replace --prune
    """
    from ..project import Project
    from ..warehouse import upkeep, view_files

    project = Project.find(db)
    existed = project.db.exists()
    changes, written = upkeep.sync(project, replace=replace, prune=prune)
    for path in view_files.unversioned(project):
        say(f"{path}: skipped: a view's file is named NAME_v1.sql")
    for name, change in changes:
        say(f"{name}: {change}")
    say(f"{'Updated' if existed else 'Created'} {project.db}." if written else "The views are up to date.")


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(for_terminal(line.expandtabs(4)))
