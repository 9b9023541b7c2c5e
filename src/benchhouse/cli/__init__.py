"""The `bench` command. Each subcommand is one module, which imports the library only when it runs."""

import os
import sys

import typer

from ..errors import BenchError
from . import ack, baseline, changes, compare, explain, export, load, refresh, remove, report, spark, sql, status, views
from .options import say

app = typer.Typer(
    help="A DuckDB warehouse for benchmark results. Start with: bench load logs/",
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


def main() -> None:
    try:
        app()
    except BenchError as error:
        say(str(error))
        sys.exit(error.exit_status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.")
        sys.exit(BenchError.exit_status)
