"""From the paths that a user names to the files under them."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import BinaryIO

from ..errors import BenchError
from ..project import Project, StrPath
from ..rendering.outputs import declared_outputs
from ..rendering.publishing import MANIFEST, written_files
from . import exports
from .entry import TOOL_FOLDERS, Entry

STDIN = "-"


def discover(paths: Iterable[StrPath], project: Project, cleanup: ExitStack) -> list[Entry]:
    """Every file under `paths`, once, in path order. Piped input is kept until `cleanup` closes."""
    entries = {entry.path: entry for path in paths for entry in _entries(os.fspath(path), project, cleanup)}
    return [entries[path] for path in sorted(entries)]


def resolved(path: str) -> str:
    """An absolute path through real folders. A link to a file keeps its own name, which can carry meaning."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def _entries(path: str, project: Project, cleanup: ExitStack) -> Iterable[Entry]:
    if path == STDIN:
        return [_spooled(sys.stdin.buffer, cleanup)]
    try:
        stat = os.stat(path)
        if not S_ISDIR(stat.st_mode) and not S_ISREG(stat.st_mode):
            with open(path, "rb") as pipe:
                return [_spooled(pipe, cleanup)]
    except OSError as error:
        raise BenchError(f"{path}: {error.strerror}. Nothing was loaded.") from None
    location = resolved(path)
    if S_ISDIR(stat.st_mode):
        return _walk(location, project)
    return [Entry.at(project.stored_path(location), location, stat)]


def _walk(root: str, project: Project) -> Iterator[Entry]:
    own_files = project.db.name, f".{project.db.name}."
    rendered = {os.path.realpath(output.out) for output in declared_outputs(project) if output.name}
    folders, visited = [root], {root}
    while folders:
        folder = folders.pop()
        try:
            children = sorted(os.scandir(folder), key=lambda child: child.name)
        except OSError:
            yield _unreadable(folder, project)
            continue
        if folder != root and any(child.name == "pyvenv.cfg" for child in children):
            continue
        if any(child.name == exports.MANIFEST for child in children):  # It stands for the whole export.
            children = [child for child in children if not exports.is_part_of_export(child.name)]
        if any(child.name == MANIFEST for child in children):
            rendered |= {os.path.join(folder, name) for name in written_files(Path(folder))}
        for child in children:
            if child.path in rendered or child.name.startswith(MANIFEST):
                continue
            if child.name in TOOL_FOLDERS or child.name == own_files[0] or child.name.startswith(own_files[1]):
                continue
            try:
                if child.is_file():
                    yield Entry.at(project.stored_path(child.path), child.path, child.stat())
                elif child.is_dir() and (real := os.path.realpath(child.path)) not in visited:
                    visited.add(real)
                    # A link to a folder above would take in everything beside the folder that was asked for.
                    folders += [] if root.startswith(os.path.join(real, "")) else [real]
            except OSError:
                yield _unreadable(child.path, project)


def _unreadable(location: str, project: Project) -> Entry:
    """An entry that fails when it is opened, so that the cause is reported like any other file's."""
    return Entry(project.stored_path(location), location, 0, 0, 0)


def _spooled(stream: BinaryIO, cleanup: ExitStack) -> Entry:
    location = os.path.join(cleanup.enter_context(tempfile.TemporaryDirectory()), "stdin")
    with open(location, "wb") as spool:
        shutil.copyfileobj(stream, spool)
    entry = Entry.at("stdin", location, os.stat(location))
    # An archive is known by its name, which a pipe lacks. Damage is reported when the entry is read.
    with suppress(Exception), entry.open() as content:
        start = content.read(262)
        entry.path += ".zip" if start.startswith(b"PK\3\4") else ".tar" if start[257:] == b"ustar" else ""
    return entry
