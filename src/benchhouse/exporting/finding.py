"""Telling exports from logs among the paths of a load. An ordinary load imports nothing else of this package."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ..inputs.discover import discover, resolved
from ..inputs.entry import Entry
from ..inputs.exports import MANIFEST
from ..project import Project, StrPath

if TYPE_CHECKING:
    from .folder import Export


def logs_and_exports(
    paths: Sequence[StrPath], project: Project, cleanup: ExitStack
) -> tuple[list[Entry], list[Export]]:
    """The warehouse's own export is passed over unless it is named, or it would bring back undone decisions."""
    texts = [os.fspath(path) for path in paths]
    uris, local = [path for path in texts if "://" in path], [path for path in texts if "://" not in path]
    entries = discover(local, project, cleanup)
    folders = [os.path.dirname(entry.location) for entry in entries if entry.location.endswith(f"/{MANIFEST}")]
    if not folders and not uris:
        return entries, []
    from .folder import Export
    from .merging import origin

    named = {resolved(path).removesuffix(f"/{MANIFEST}") for path in local}
    exports = [
        export
        for export in map(Export.open, [*folders, *uris])
        if export.folder.root in named
        or export.folder.name not in folders
        or export.origin != origin(project, export.folder)
        or not project.db.exists()
    ]
    return [entry for entry in entries if not entry.location.endswith(f"/{MANIFEST}")], exports
