"""Where the warehouse is, and the optional `bench.toml` that goes with it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any

from .errors import BenchError, suggest

StrPath = str | os.PathLike[str]

CONFIG_NAME = "bench.toml"
_SECTIONS = "metrics", "formats", "reports"
_SETTINGS = {"db": str, "timezone": str, **dict.fromkeys(_SECTIONS, list), "sources": list}
_KIND_NAMES = {str: "text", list: "a list", dict: "a table", bool: "true or false"}

Kinds = dict[str, type | tuple[type, ...]]


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """An argument that may be one path or several."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


@dataclass(frozen=True)
class Project:
    """A warehouse file and the folder that holds the user's `bench.toml`, `sql/` and `reports/`."""

    db: Path
    folder: Path
    settings: dict[str, Any]
    is_guest: bool = False
    """Whether the warehouse belongs elsewhere. The folder then says how to read and render, and not what to store."""

    @classmethod
    def find(cls, db: StrPath | None = None) -> "Project":
        """The warehouse is `db`, else BENCH_DB, else the one in ./bench.toml, else ./warehouse.duckdb.

        Its bench.toml is the current folder's if that names it, else the one beside it, else one above it that
        names it, else the current folder's if that names no warehouse and this one lies below.
        """
        here = Path.cwd()
        chosen = db or os.environ.get("BENCH_DB")
        if not chosen:
            settings = _read_settings(here / CONFIG_NAME)
            return cls(_named_db(here, settings), here, settings)
        path = Path(os.path.abspath(os.path.expanduser(chosen)))
        is_beside = (path.parent / CONFIG_NAME).is_file()
        for folder in (here, *(() if is_beside else path.parents)):
            with suppress(BenchError, OSError):  # It may be an unrelated project's.
                if (folder / CONFIG_NAME).is_file():
                    settings = _read_settings(folder / CONFIG_NAME)
                    if _names(folder, settings, path):
                        return cls(path, folder, settings)
        if is_beside or not (here / CONFIG_NAME).is_file():
            return cls(path, path.parent, _read_settings(path.parent / CONFIG_NAME))
        settings = _read_settings(here / CONFIG_NAME)
        return cls(path, here, settings, is_guest="db" in settings or not path.is_relative_to(here))

    @property
    def config_path(self) -> Path:
        return self.folder / CONFIG_NAME

    @property
    def sets_rules(self) -> bool:
        """Whether bench.toml's [[metrics]] take the place of the rules that the warehouse has stored."""
        return not self.is_guest and self.config_path.is_file()

    @property
    def is_checkout(self) -> bool:
        """Whether the folder is benchhouse's own source, where sql/ and reports/ are the built-in ones."""
        return (self.folder / "src" / "benchhouse" / "warehouse").is_dir()

    @cached_property
    def zone(self) -> tzinfo:
        """The zone of times that are written without one."""
        if "timezone" not in self.settings:
            return UTC
        from zoneinfo import ZoneInfo

        try:
            return ZoneInfo(self.settings["timezone"])
        except (KeyError, ValueError, OSError):
            raise BenchError(
                f"{self.config_path}: unknown timezone {self.settings['timezone']!r}. Use a name like Europe/Berlin."
            ) from None

    def entries(self, section: str, kinds: Kinds) -> list[dict[str, Any]]:
        """The `[[section]]` tables of bench.toml, checked against the keys that they may have."""
        entries: list[dict[str, Any]] = self.settings.get(section, [])
        for number, entry in enumerate(entries, 1):
            _check_keys(f"{self.config_path}: [[{section}]] number {number}", entry, kinds)
        return entries

    @cached_property
    def _prefix(self) -> str:
        return os.path.join(os.path.realpath(self.db.parent), "")

    def stored_path(self, location: str) -> str:
        """How a resolved path is stored: relative inside the warehouse's folder, so that the project can move."""
        inside = os.path.join(location, "").startswith(self._prefix)
        path = (location[len(self._prefix) :] or ".") if inside else location
        return os.fsencode(path).decode(errors="backslashreplace")

    def location(self, stored_path: str) -> Path:
        return self.db.parent / stored_path


def _named_db(folder: Path, settings: dict[str, Any]) -> Path:
    return Path(os.path.abspath(folder / os.path.expanduser(settings.get("db", "warehouse.duckdb"))))


def _names(folder: Path, settings: dict[str, Any], db: Path) -> bool:
    return os.path.realpath(_named_db(folder, settings)) == os.path.realpath(db)


def _read_settings(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    import webencodings

    try:
        settings = tomllib.loads(webencodings.decode(path.read_bytes(), "utf-8")[0])
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise BenchError(f"{path}: {error}") from None
    _check_keys(str(path), settings, dict(_SETTINGS))
    return settings


def _check_keys(where: str, table: object, kinds: Kinds) -> None:
    if not isinstance(table, dict):
        raise BenchError(f"{where}: expected a table of settings, not {table!r}.")
    for key, value in table.items():
        if key not in kinds:
            raise BenchError(f"{where}: unknown setting {key!r}.{suggest(key, kinds)} Known: {', '.join(kinds)}.")
        kind = kinds[key]
        if kind is list and isinstance(value, dict) and key in _SECTIONS:
            raise BenchError(f"{where}: write [[{key}]], with two brackets, above each entry.")
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            wanted = _KIND_NAMES.get(kind if isinstance(kind, type) else kind[0], "a number")
            raise BenchError(f"{where}: {key} must be {wanted}, not {value!r}.")
