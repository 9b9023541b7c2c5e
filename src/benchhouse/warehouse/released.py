"""The promise that a released version never changes meaning.

`sql/released/` keeps each file as it was released (`make freeze` copies them). Both sides are normalised now,
because hashes made by two releases of sqlglot differ.
"""

from collections.abc import Mapping

from . import view_files
from .graph import Graph
from .view_files import ViewFile


def released() -> dict[str, ViewFile]:
    return view_files.read_all(sorted((view_files.sql_root() / "released").glob("*.sql")))


def broken_promises(current: Mapping[str, ViewFile], frozen: Mapping[str, ViewFile]) -> list[str]:
    gone = [
        f"{frozen[name].path}: {name} was released, and must stay." for name in sorted(frozen.keys() - current.keys())
    ]
    return gone + [
        f"{current[name].path}: {name} was released with another meaning, its own or a parent's. Add a new version."
        for name in Graph(current).redefined(Graph(frozen), frozen)
    ]
