"""What the commands share: options, and how they talk to the user."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BenchError
from ..rendering.escape import for_terminal
from ..rendering.tables import RowFormat

Db = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The warehouse. Default: BENCH_DB, bench.toml, then warehouse.duckdb."),
]
Format = Annotated[RowFormat, typer.Option("--format", case_sensitive=False, help="How to print the rows.")]
Metrics = Annotated[
    list[str] | None, typer.Option("--metric", metavar="PATTERN", help="Only these metrics. Repeatable.")
]
Run = Annotated[
    str | None, typer.Option(metavar="SELECTOR", help="Only these runs. Default: each series' newest result.")
]


def file_or_stdout(out: Path | None) -> Path | None:
    return None if str(out) == "-" else out


def percentage(text: str) -> float:
    """`5` or `5%`."""
    try:
        return float(str(text).removesuffix("%"))
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a percentage, such as 5 or 2.5%.") from None


def say(message: str) -> None:
    """Write progress or a diagnostic to stderr, where it cannot mix with data."""
    sys.stdout.flush()  # A log that takes both streams keeps their order.
    print(*map(for_terminal, message.split("\n")), sep="\n", file=sys.stderr)


def pairs(option: str, values: list[str] | None) -> dict[str, str]:
    """Repeated KEY=VALUE options as a mapping."""
    split = [value.partition("=") for value in values or []]
    for key, equals, value in split:
        if not key or not equals:
            raise BenchError(f"{option} takes KEY=VALUE, not {key + equals + value!r}.")
    return {key: value for key, _, value in split}
