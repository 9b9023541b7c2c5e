"""How tables are split into files, and how a DuckDB connection reads them back.

Samples and results are bulk tables: all rows of one key lie in one file, and `export_keys` says in which. A write
adds files for new keys, and replaces only those that hold a key that has gone. Other tables are split by month, and
a month is written again when its rows differ.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from ..inputs.times import now
from ..project import Project
from ..warehouse import access
from ..warehouse.connection import ALIAS, identifier, steps_of
from .folder import Export, Folder, Part

SAMPLES, RESULTS, KEYS = "stored_samples", "stored_results", "export_keys"
BULK = {SAMPLES: "content_id", RESULTS: "run_id"}
PART_ROWS = 16_000_000
_BATCH_ROWS = 500_000

_BY_FILE = "JOIN (SELECT file_id, loaded_at AS month FROM stored_files) USING (file_id)"
_BY_RUN = "JOIN (SELECT run_id, started_at AS month FROM stored_runs) USING (run_id)"
_MONTHS = {
    **dict.fromkeys(("stored_files", "stored_readings", "stored_problems"), _BY_FILE),
    **dict.fromkeys(("stored_runs", "stored_run_readings"), _BY_RUN),
}
# Every warehouse has its own.
_NOT_EXPORTED = ("stored_migrations",)

run_step = steps_of(__package__)


def tables(con: DuckDBPyConnection) -> list[str]:
    rows = con.execute(
        """SELECT table_name FROM duckdb_tables()
           WHERE database_name = current_database() AND schema_name = 'main' AND starts_with(table_name, 'stored_')"""
    )
    return sorted(name for (name,) in rows.fetchall() if name not in _NOT_EXPORTED)


def expose(con: DuckDBPyConnection, folder: Folder, parts: Collection[Part]) -> None:
    """Show the export's `stored_x` as `their_x`, with this version's columns, and start an empty `export_keys`."""
    con.execute(f"CREATE OR REPLACE TEMP TABLE {KEYS} (name VARCHAR, key BIGINT, stamp BIGINT, path VARCHAR)")
    for table in [*tables(con), KEYS]:
        show(con, folder, parts, table, "their_" + table.partition("_")[2])


def show(con: DuckDBPyConnection, folder: Folder, parts: Collection[Part], table: str, view: str) -> None:
    rows = f"FROM {'temp' if table == KEYS else ALIAS}.{identifier(table)} LIMIT 0"
    if paths := [part.path for part in parts if part.table == table]:
        con.register(f"files_of_{view}", folder.read(paths))
        rows = f"({rows}) UNION ALL BY NAME FROM {identifier(f'files_of_{view}')}"
    con.execute(f"CREATE OR REPLACE TEMP VIEW {identifier(view)} AS {rows}")


@contextmanager
def opened(export: Export, project: Project) -> Iterator[DuckDBPyConnection]:
    """A throwaway warehouse with the export's rows, less the bulk tables and the views."""
    with access.scratch(project, empty=True) as draft:
        expose(draft.con, export.folder, export.parts)
        for table in tables(draft.con):
            if table not in (*BULK, "stored_definitions") and export.of(table):
                draft.con.execute(f"DELETE FROM {table}; INSERT INTO {table} FROM their_{table.partition('_')[2]}")
        yield draft.con


def rows_of(con: DuckDBPyConnection, table: str, column: str, keys: list[int]) -> str:
    """A query for the rows with these keys. It holds until the next call."""
    con.execute("CREATE OR REPLACE TEMP TABLE listed_keys AS SELECT unnest(CAST(? AS BIGINT[]))", [keys])
    return f"FROM {table} WHERE {column} IN (FROM listed_keys)"


def write_query(con: DuckDBPyConnection, folder: Folder, name: str, query: str, digest: str | None = None) -> Part:
    return folder.write(name, con.sql(query).to_arrow_reader(_BATCH_ROWS), digest)


def write_bulk(con: DuckDBPyConnection, folder: Folder, table: str, query: str) -> Part:
    return write_query(con, folder, f"{table}/written={now():%Y-%m}", query)


def write_others(con: DuckDBPyConnection, export: Export, reusable: Collection[Part]) -> list[Part]:
    """The files of all but the bulk tables. Only those whose rows have changed are written."""
    known = {(part.path.rpartition("/")[0], part.digest): part for part in reusable}
    parts = []
    for table in [*(each for each in tables(con) if each not in BULK), KEYS]:
        source = f"{identifier(table)} AS t {_MONTHS.get(table, '')}"
        month = "strftime(month, '%Y-%m')" if table in _MONTHS else "''"
        digests = con.execute(f"SELECT {month}, count(*) || '-' || sum(hash(t)) FROM {source} GROUP BY 1").fetchall()
        for value, digest in digests:
            name, rows = f"{table}/month={value}" if value else table, f"SELECT t.* FROM {source}"
            parts.append(
                known.get((name, digest))
                or write_query(con, export.folder, name, f"{rows} WHERE {month} = '{value}' ORDER BY ALL", digest)
            )
    return parts


def missing_keys(con: DuckDBPyConnection, table: str, rows_each: int = PART_ROWS) -> list[list[int]]:
    """After the step `wanted_keys`: the keys that no file holds yet, in groups of about one file's worth."""
    groups = con.execute(
        f"""SELECT list(key ORDER BY key) FROM (
                SELECT key, (sum(rows) OVER (ORDER BY place, key) - rows) // ? AS part
                FROM wanted_keys ANTI JOIN {KEYS} USING (name, key, stamp) WHERE name = ?
            ) GROUP BY part ORDER BY part""",
        [rows_each, table],
    )
    return [keys for (keys,) in groups.fetchall()]


def note_keys(con: DuckDBPyConnection, part: Part, keys: list[int]) -> None:
    con.execute(
        f"""INSERT INTO {KEYS} SELECT name, key, stamp, ? FROM wanted_keys
            WHERE name = ? AND key IN (SELECT unnest(CAST(? AS BIGINT[])))""",
        [part.path, part.table, keys],
    )
