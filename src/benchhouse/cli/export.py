"""`bench export`."""

from typing import Annotated

import typer

from ..rendering.numbers import counted
from .options import Db, say


def command(
    to: Annotated[str, typer.Argument(metavar="DIR", help="A folder, or a URI such as s3://bucket/benchmarks.")],
    replace: Annotated[bool, typer.Option("--replace", help="Write all anew, dropping what is not here.")] = False,
    db: Db = None,
) -> None:
    """Write the tables as Parquet. Only what has changed is written, and `bench load DIR` reads it back.

    \b
    Examples:
      bench export export/
      bench export s3://bucket/benchmarks/runner-7
    """
    from ..exporting.writing import export

    done = export(to, db=db, replace=replace)
    change = f"wrote {counted(done.new_files, 'file')} of {done.files:,}" if done.written else "nothing had changed"
    say(f"The export holds {counted(done.runs, 'run')}; {change}.")
