"""Finding view and macro files, and reading their names and headers. None of this needs an SQL parser."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from ..errors import BenchError
from ..project import Project

BUILT_IN, USER = "built-in", "user"
_VERSIONED = re.compile(r"([a-z][a-z0-9_]*)_v([1-9][0-9]*)")
_MEANT_AS_VERSIONED = re.compile(r"[^.].*_v[0-9]+\.sql", re.IGNORECASE)
_HEADER_FIELD = re.compile(r"(grain|parameters)\s*:(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class ViewFile:
    """The text of one version of a view or macro."""

    name: str
    sql: str
    """The file as written. This is what runs, since sqlglot rewrites what it prints."""
    path: str
    """Where it is, for messages."""
    origin: str

    @property
    def alias(self) -> str:
        return self.name.rpartition("_v")[0]

    @property
    def version(self) -> int:
        return int(self.name.rpartition("_v")[2])

    @property
    def summary(self) -> str:
        return self._header[0]

    @property
    def grain(self) -> tuple[str, ...]:
        return self._header[1].get("grain", ())

    @property
    def parameters(self) -> tuple[str, ...]:
        return self._header[1].get("parameters", ())

    @property
    def is_macro(self) -> bool:
        return "parameters" in self._header[1]

    def at(self, pattern: str = r"^\s*(?!--)\S") -> str:
        """`path:line` of the first line that matches; by default, where the SQL starts."""
        lines = enumerate(self.sql.split("\n"), 1)
        return f"{self.path}:{next((number for number, line in lines if re.search(pattern, line, re.I)), 1)}"

    def at_name(self, name: str) -> str:
        return self.at(rf"^(?:(?!--).)*\b{re.escape(name)}\b")

    @cached_property
    def _header(self) -> tuple[str, dict[str, tuple[str, ...]]]:
        summary, fields = [], {}
        for line in filter(None, map(str.strip, self.sql.split("\n"))):
            if not line.startswith("--"):
                break
            text = line[2:].strip()
            if match := _HEADER_FIELD.fullmatch(text):
                fields[match[1].lower()] = tuple(filter(None, map(str.strip, match[2].split(","))))
            elif text:
                summary.append(text)
        return " ".join(summary), fields


def sql_root() -> Path:
    return Path(str(files("benchhouse.sql")))


def built_in_files() -> dict[str, Path]:
    folders = sql_root() / "macros", sql_root() / "views"
    return {path.stem: path for folder in folders for path in sorted(folder.rglob("*.sql"))}


def built_in() -> dict[str, ViewFile]:
    return read_all(built_in_files().values())


def read_all(paths: Iterable[Path]) -> dict[str, ViewFile]:
    return {path.stem: ViewFile(path.stem, path.read_text("utf-8"), str(path), BUILT_IN) for path in paths}


def own(project: Project) -> dict[str, ViewFile]:
    """The versioned files in the user's sql/ folder."""
    found: dict[str, ViewFile] = {}
    for path in _own_paths(project):
        if not _MEANT_AS_VERSIONED.fullmatch(path.name):
            continue
        import webencodings

        where = _shown(path)
        if not _VERSIONED.fullmatch(path.stem):
            raise BenchError(
                f"{where}: name the file like p99_budget_v1.sql, in a-z, 0-9 and _, with a version from 1."
            )
        if path.stem in found:
            raise BenchError(f"{where}: {found[path.stem].path} has the same name. Rename one of them.")
        try:
            sql = webencodings.decode(path.read_bytes(), "utf-8")[0]
        except OSError as error:
            raise BenchError(f"{where}: {error.strerror}.") from None
        found[path.stem] = ViewFile(path.stem, re.sub(r"\r\n?", "\n", sql), where, USER)
    return found


def unversioned(project: Project) -> list[str]:
    """The other files there. They may be queries for `bench sql`, or belong to another program."""
    return [_shown(path) for path in _own_paths(project) if not _MEANT_AS_VERSIONED.fullmatch(path.name)]


def newest(versions: Iterable[ViewFile]) -> dict[str, str]:
    """The version that each alias stands for."""
    return {each.alias: each.name for each in sorted(versions, key=lambda each: each.version)}


def _own_paths(project: Project) -> list[Path]:
    if project.is_checkout or project.is_guest:
        return []
    return sorted((project.folder / "sql").rglob("*.[sS][qQ][lL]"))


def _shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
