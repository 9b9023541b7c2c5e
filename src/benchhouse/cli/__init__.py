"""The `bench` command. Each subcommand is one module, which imports the library only when it runs."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from .. import __version__
from ..errors import BenchError
from . import ack, baseline, changes, compare, explain, export, load, refresh, remove, report, spark, sql, status, views
from .options import Db, say
from .streams import prepare

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("load")(load.command)
app.command("sql")(sql.command)
app.command("report")(report.command)
app.command("refresh")(refresh.command)
app.command("compare")(compare.command)
app.add_typer(baseline.app, name="baseline")
app.command("changes")(changes.command)
app.command("ack")(ack.command)
app.command("explain")(explain.command)
app.command("status")(status.command)
app.command("remove")(remove.command)
app.command("export")(export.command)
app.add_typer(spark.app, name="spark")
app.add_typer(views.app, name="views")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"benchhouse {__version__} (DuckDB {version('duckdb')})")
        raise typer.Exit()


@app.callback()
def _before_command(
    context: typer.Context,
    db: Db = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """A DuckDB warehouse for benchmark results.

    \b
    Examples:
      bench load logs/
      bench compare old.txt new.txt
      bench report --out site/

    \b
    Exit status:
      0  done
      1  a gate or a check failed, or some file could not be read
      2  nothing could be done
      3  nothing to compare
    """
    if db and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db}}


def main() -> None:
    # A command makes many objects that live to its end. Looking for garbage among them took up to a fifth of its time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    prepare()
    try:
        try:
            app(prog_name="bench" if sys.argv[0].endswith(".py") else None)
        finally:
            sys.stdout.flush()  # Here a full disk is still an error with a message.
    except BenchError as error:
        say(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        cause = error.strerror or error
        say(f"{error.filename}: {cause}." if error.filename else f"{cause}.")
        sys.exit(BenchError.exit_status)
    except Exception as error:  # Python's own status, 1, would read as a regression.
        sys.excepthook(type(error), error, error.__traceback__)
        say("This is a fault in benchhouse, not in your results.")
        sys.exit(BenchError.exit_status)
