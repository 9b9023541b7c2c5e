"""How a set of views and macros depend on each other, and the fingerprint of each one's meaning."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from ..errors import BenchError
from .definitions import Definition, parse
from .view_files import ViewFile


class Graph:
    """Parses only the files that a question needs."""

    def __init__(self, files: Mapping[str, ViewFile]) -> None:
        self.files = files
        self._fingerprints: dict[str, str] = {}

    def __getitem__(self, name: str) -> Definition:
        file = self.files[name]
        return _parsed(file.name, file.sql, file.path, file.origin)

    def parents(self, name: str) -> list[str]:
        return sorted(self[name].uses & self.files.keys())

    def in_order(self, names: Iterable[str]) -> list[str]:
        """These names and all that they depend on, parents first."""
        parents: dict[str, list[str]] = {}
        waiting = sorted(names, reverse=True)
        while waiting:
            if (name := waiting.pop()) not in parents:
                parents[name] = self.parents(name)
                waiting += parents[name]
        try:
            return list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise BenchError(
                f"{self.files[cycle[0]].at_name(cycle[1])}: views cannot form a cycle: {' reads '.join(cycle)}."
            ) from None

    def fingerprint(self, name: str) -> str:
        """A hash of its normalised SQL and its parents'. sqlglot's output changes, so never store one."""
        if name not in self._fingerprints:
            for each in self.in_order([name]):
                parts = [self[each].normalised, *(self._fingerprints[parent] for parent in self.parents(each))]
                self._fingerprints[each] = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
        return self._fingerprints[name]

    def redefined(self, earlier: "Graph", names: Iterable[str]) -> list[str]:
        """Those of `names` that both have, with another meaning. The first has changed itself, not by a parent."""
        common = {name for name in names if name in earlier.files and name in self.files}
        ordered = [name for name in self.in_order(common) if name in common]
        return [name for name in ordered if self.fingerprint(name) != earlier.fingerprint(name)]


_parsed = lru_cache(maxsize=1024)(parse)
