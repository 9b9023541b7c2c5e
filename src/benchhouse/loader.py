"""What a loader is, and how the core finds loaders without naming any."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module

from .errors import BenchError, suggest
from .ids import content_id
from .inputs.source import Source
from .project import Project

ENTRY_POINT_GROUP = "benchhouse.loaders"


@dataclass(frozen=True)
class Loader:
    """A reader of one format. Raise `version` when it would read a file differently: files are then read again.

    A document format (JSON, CSV) gives `recognise`, which should look at `source.head` or the path only. The
    first loader to accept a file, by `priority` and then name, has it alone. A console format gives `markers`:
    it reads any text that holds one of them, beside other loaders, since one CI log can hold several tools.
    A loader that records no run has not recognised the file after all.
    """

    name: str
    read: Callable[[Source], None]
    version: int = 1
    recognise: Callable[[Source], bool] | None = None
    markers: tuple[str, ...] = ()
    priority: int = 0
    binary: bool = False
    """Offer it files that are not text, too."""
    shares: bool = False
    """A file that it recognises is still offered to the other loaders."""


def loader(
    name: str,
    *,
    version: int = 1,
    recognise: Callable[[Source], bool] | None = None,
    markers: tuple[str, ...] = (),
    priority: int = 0,
    binary: bool = False,
) -> Callable[[Callable[[Source], None]], Loader]:
    """Turn a function that reads a `Source` into a `Loader`."""
    return lambda read: Loader(name, read, version, recognise, markers, priority, binary)


class Registry:
    """The built-in loaders, those of installed plugins, and those that modules build from bench.toml."""

    def __init__(self, project: Project) -> None:
        found: dict[str, Loader] = {}
        for each in (each for holder in _holders() for each in _loaders_in(holder, project)):
            if found.setdefault(each.name, each) is not each:
                raise BenchError(f"Two loaders are named {each.name!r}. Rename the one in bench.toml or in a plugin.")
        self.loaders = sorted(found.values(), key=lambda each: (-each.priority, each.name))
        self.fingerprint = content_id(str(project.zone), *((each.name, each.version) for each in self.loaders))
        self._markers = [(marker, set(marker), each.name) for each in self.loaders for marker in each.markers]
        self._letters = {letter for marker, _, _ in self._markers for letter in marker}

    def named(self, name: str) -> Loader:
        names = {each.name: each for each in self.loaders}
        if name not in names:
            raise BenchError(f"There is no loader {name!r}.{suggest(name, names)} Known: {', '.join(sorted(names))}.")
        return names[name]

    def matching(self, source: Source) -> list[Loader]:
        """The loaders that should read a file."""
        is_text = source.is_text
        sharing: list[Loader] = []
        for each in self.loaders:
            if each.recognise and (is_text or each.binary) and each.recognise(source):
                if not each.shares:
                    return [*sharing, each]
                sharing.append(each)
        if not is_text:
            return []
        marked: set[str] = set()
        for text in source.searchable():
            # Looking for one character is tens of times quicker than for a word, and rules out most markers.
            present = {letter for letter in self._letters if letter in text}
            for marker, letters, name in self._markers:
                if name not in marked and letters <= present and marker in text:
                    marked.add(name)
        return [each for each in self.loaders if each.name in marked or each in sharing]


def _holders() -> Iterable[object]:
    from importlib.metadata import entry_points

    package = import_module("benchhouse.loaders")
    for module in pkgutil.iter_modules(package.__path__):
        yield import_module(f"{package.__name__}.{module.name}")
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            yield entry.load()
        except Exception as error:
            raise BenchError(
                f"The loader plugin {entry.name} ({entry.value}) cannot be imported: {error}. Fix or uninstall it."
            ) from error


def _loaders_in(holder: object, project: Project) -> Iterable[Loader]:
    if isinstance(holder, Loader):
        return [holder]
    members = vars(holder)
    configured = members["configured_loaders"](project) if "configured_loaders" in members else []
    return [*(member for member in members.values() if isinstance(member, Loader)), *configured]
