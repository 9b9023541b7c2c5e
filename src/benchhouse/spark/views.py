"""An export's tables, and the versioned views over them, in a Spark session."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import BenchError
from ..exporting import layout, merging
from ..exporting.folder import Export, explained
from ..project import Project, StrPath
from ..warehouse import access, catalog, view_files
from ..warehouse.graph import Graph
from ..warehouse.notices import notify
from . import session
from .translation import translate
from .values import Refused, name, typed

# What the translations take for granted.
_SETTINGS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.caseSensitive": "false",
    "spark.sql.constraintPropagation.enabled": "false",  # With it, planning the history views outlasts running them.
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.groupByOrdinal": "false",
    # In Spark 4.3 this rule breaks the plan of a union that reads one CTE twice.
    "spark.sql.optimizer.excludedRules": "org.apache.spark.sql.catalyst.optimizer.RemoveRedundantAliases",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",
}


class SparkViews:
    """Registers tables and views as they are asked for, in a session of its own beside the one given."""

    def __init__(self, export: Export, project: Project, spark: session.Session) -> None:
        self._export = export
        self._graph, self._schema, self._tables = _catalog(export, project)
        self._aliases = view_files.newest(self._graph.files.values())
        self._outcomes: dict[str, str | None] = {}
        self.session = spark.newSession()
        for key, value in _SETTINGS.items():
            self.session.conf.set(key, value)

    def register(self, names: Iterable[str] | None = None) -> dict[str, str | None]:
        """Register these tables and views, or all views. Gives for each the reason why it is refused, or None."""
        views = (key for key, file in self._graph.files.items() if not file.is_macro)
        return {key: self._outcome(key) for key in (views if names is None else names)}

    def sql(self, query: str) -> Any:
        """A DataFrame for a query in Spark's SQL."""
        known = {*self._tables, *self._graph.files, *self._aliases}
        outcomes = self.register(sorted(known.intersection(re.findall(r"\w+", query.lower()))))
        with session.explained("The query failed"):
            try:
                return self.session.sql(query)
            except Exception as error:
                missing = re.search(r"(?:table or view|routine) `(\w+)`", str(error))
                if missing and (reason := outcomes.get(missing[1].lower())):
                    raise BenchError(f"{missing[1]} cannot run on Spark: {reason}.") from None
                raise

    def _outcome(self, key: str) -> str | None:
        if key not in self._outcomes:
            try:
                with session.explained("Spark rejects it"):
                    frame = self._table(key) if key in self._tables else self._view(key)
                frame.createOrReplaceTempView(name(key))
                self._outcomes[key] = None
            except (Refused, BenchError) as refusal:
                if key in self._tables:
                    raise BenchError(f"{self._export.folder.name}: {key} cannot be read. {refusal}") from None
                self._outcomes[key] = str(refusal).rstrip(".;")
        return self._outcomes[key]

    def _table(self, table: str) -> Any:
        columns = ", ".join(f"{name(column)} {typed(kind)}" for column, kind in self._schema[table].items())
        folder = self._export.folder
        root = f"file:{folder.root}" if folder.is_local else re.sub("^s3:", "s3a:", folder.name.rstrip("/"))
        paths = [re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", f"{root}/{part.path}") for part in self._export.of(table)]
        # With a filter it is no longer something that a query could insert into.
        return self.session.read.schema(columns).parquet(*paths).where("true")

    def _view(self, key: str) -> Any:
        view = self._aliases.get(key, key)
        if view not in self._graph.files or self._graph.files[view].is_macro:
            raise Refused("only views are registered, with the macros that they use written out")
        if view != key:
            if reason := self._outcome(view):
                raise Refused(reason)
            return self.session.table(name(view))
        sql = translate(view, self._graph, self._schema)
        for parent in sorted(self._graph[view].uses & self._schema.keys()):
            if reason := self._outcome(parent):
                raise Refused(f"it reads {parent}, and {reason}")
        return self.session.sql(sql)


def spark_views(
    export: StrPath, *, master: str | None = None, conf: Mapping[str, str] | None = None, db: StrPath | None = None
) -> SparkViews:
    """Open an export on Spark. A running session is used as it is. `db` only says whose sql/ folder applies."""
    session.require()
    return SparkViews(Export.open(export), Project.find(db), session.start(master, conf))


def _catalog(export: Export, project: Project) -> tuple[Graph, dict[str, dict[str, str]], list[str]]:
    """The built-in views, the export's and the project's own, with the types that DuckDB gives their columns."""
    with explained(f"{export.folder.name} cannot be read"), access.scratch(project, empty=True) as draft:
        con, notes = draft.con, list[str]()
        layout.expose(con, export.folder, export.of("stored_definitions"))
        merging.adopt_views(con, notes)
        for note in notes:
            notify(f"{export.folder.name}: {note}")
        if not catalog.own_are_current(con, project):
            catalog.sync_own(con, project, replace=True)
        files, tables = catalog.installed(con), layout.tables(con)
        schema: dict[str, dict[str, str]] = defaultdict(dict)
        for table, column, kind in con.execute(
            """SELECT table_name, column_name, data_type FROM duckdb_columns()
               WHERE database_name = current_database() AND list_contains(?, table_name) ORDER BY column_index""",
            [[*files, *tables]],
        ).fetchall():
            schema[table][column] = kind
        return Graph(files), dict(schema), tables
