"""What keys would enforce, checked by query: declared keys would make loading ten times slower."""

from collections.abc import Iterator

import duckdb

from ..rendering.numbers import counted
from . import catalog
from .connection import identifier, one_line

# Each row of the first table must have its match in the third, unless the column is NULL.
_REFERENCES = (
    ("stored_readings", "file_id", "stored_files"),
    ("stored_readings", "content_id", "stored_samples"),
    ("stored_samples", "content_id", "stored_readings"),
    ("stored_samples", "series_id", "stored_series"),
    ("stored_samples", "field_id", "stored_fields"),
    ("stored_problems", "file_id", "stored_files"),
    ("stored_problems", "reading_id", "stored_readings"),
    ("stored_run_readings", "reading_id", "stored_readings"),
    ("stored_run_readings", "run_id", "stored_runs"),
    ("stored_runs", "run_id", "stored_run_readings"),
    ("stored_results", "run_id", "stored_runs"),
    ("stored_results", "series_id", "stored_series"),
    ("stored_baselines", "run_id", "stored_runs"),
)


def faults(con: duckdb.DuckDBPyConnection) -> list[str]:
    return [*_orphans(con), *_view_faults(con)]


def _orphans(con: duckdb.DuckDBPyConnection) -> Iterator[str]:
    for table, column, parent in _REFERENCES:
        query = (
            f"SELECT count({column}) FROM {table} ANTI JOIN (SELECT DISTINCT {column} FROM {parent}) USING ({column})"
        )
        [(orphans,)] = con.execute(query).fetchall()
        if orphans:
            yield f"{table}: {counted(orphans, 'row')} with a {column} that is not in {parent}."


def _view_faults(con: duckdb.DuckDBPyConnection) -> Iterator[str]:
    """A view that cannot be read, or has two rows for one value of its grain."""
    for name, view in catalog.installed(con).items():
        if view.is_macro:
            continue
        grain = ", ".join(map(identifier, view.grain))
        repeated = f"SELECT {grain} FROM {name} GROUP BY ALL HAVING count(*) > 1" if grain else f"FROM {name} LIMIT 0"
        try:
            [(repeats,)] = con.execute(f"SELECT count(*) FROM ({repeated})").fetchall()
        except duckdb.Error as error:
            yield f"{name}: cannot be read: {one_line(error)}"
        else:
            if repeats:
                yield f"{name}: its grain ({', '.join(view.grain)}) repeats for {counted(repeats, 'value')}."
