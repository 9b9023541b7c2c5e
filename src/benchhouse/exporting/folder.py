"""An export on any filesystem that pyarrow opens. Its files never change, and the manifest says which ones count."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet

from ..errors import BenchError
from ..inputs.exports import MANIFEST
from ..project import StrPath
from ..warehouse import locks, migrations
from ..warehouse.staging import flush_to_disk

# Only files with such a name are ever read or deleted.
_OURS = re.compile(rf"(\w+/(\w+=[\w-]+/)?part-[0-9a-f]{{32}}\.parquet|\.{re.escape(MANIFEST)}\.[0-9a-f]{{32}})")


class Part(NamedTuple):
    path: str
    """Relative to the export. Its first folder is the table's name."""
    rows: int
    bytes: int
    digest: str | None = None
    """Of the rows, where that is how a change is noticed."""

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]


@dataclass(frozen=True)
class Folder:
    """Where an export is. It can be sent to another process."""

    name: str
    fs: Any
    root: str

    @classmethod
    def at(cls, where: StrPath) -> Folder:
        name = os.fspath(where)
        if "://" not in name:
            return cls(name, pyarrow.fs.LocalFileSystem(), os.path.realpath(os.path.expanduser(name)))
        try:
            fs, root = pyarrow.fs.FileSystem.from_uri(name)
        except (pa.ArrowException, OSError, ValueError, ImportError) as error:
            raise BenchError(f"{_without_secrets(name)} cannot be opened: {_without_secrets(str(error))}") from None
        return cls(_without_secrets(name), fs, root.rstrip("/"))

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, pyarrow.fs.LocalFileSystem)

    def write(self, folder: str, rows: pa.RecordBatchReader, digest: str | None = None) -> Part:
        """Write a file under a name of its own, so that a second attempt at it cannot spoil the first."""
        path, count = f"{folder}/part-{os.urandom(16).hex()}.parquet", 0
        self.fs.create_dir(f"{self.root}/{folder}")
        with self.fs.open_output_stream(f"{self.root}/{path}") as out:
            with pyarrow.parquet.ParquetWriter(out, rows.schema, compression="zstd", write_page_checksum=True) as file:
                for batch in rows:
                    file.write_batch(batch)
                    count += batch.num_rows
            size = out.tell()
        self.flush(path, folder, folder.partition("/")[0])
        return Part(path, count, size, digest)

    def read(self, paths: Iterable[str]) -> Any:
        """Some files of one table, as a dataset that DuckDB can scan."""
        import pyarrow.dataset as ds

        form = ds.ParquetFileFormat(page_checksum_verification=True)
        return ds.dataset([f"{self.root}/{path}" for path in paths], format=form, filesystem=self.fs)

    def sizes(self) -> dict[str, int]:
        found = self.fs.get_file_info(pyarrow.fs.FileSelector(self.root, recursive=True, allow_not_found=True))
        return {each.path[len(self.root) + 1 :]: each.size for each in found if each.is_file}

    def lacks(self, parts: Iterable[Part]) -> list[Part]:
        sizes = self.sizes()
        return [part for part in parts if sizes.get(part.path) != part.bytes]

    def flush(self, *paths: str) -> None:
        for path in paths if self.is_local else ():
            flush_to_disk(f"{self.root}/{path}")


class Export:
    """The state of an export when it was opened."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._text = self._manifest_text()
        self.exists = self._text is not None
        self.origin: int | None = None
        self.parts: list[Part] = []
        if self._text is not None:
            self._parse(self._text)

    @classmethod
    def open(cls, where: StrPath) -> Export:
        """An export that must be there, with all its files."""
        folder = Folder.at(where)
        with explained(f"{folder.name} cannot be read"):
            export = cls(folder)
            if not export.exists:
                raise BenchError(f"{folder.name} is not an export: it has no {MANIFEST}. `bench export` makes one.")
            return export.require_whole()

    @property
    def size(self) -> int:
        return sum(part.bytes for part in self.parts)

    def of(self, table: str) -> list[Part]:
        return [part for part in self.parts if part.table == table]

    def require_whole(self) -> Export:
        if damaged := self.folder.lacks(self.parts):
            raise BenchError(
                f"{self.folder.name}/{damaged[0].path} is missing or has the wrong size.\n"
                "  If the export was being written or copied, try again. Otherwise export anew with --replace."
            )
        return self

    def commit(self, parts: Sequence[Part], origin: int | None = None) -> bool:
        """Make these the export's files in one step, then delete all others. Says whether anything changed."""
        folder, is_news = self.folder, set(parts) != set(self.parts) or not self.exists
        if is_news:
            tables: dict[str, list[Mapping[str, object]]] = {}
            for part in sorted(parts):
                tables.setdefault(part.table, []).append(part._asdict())
            manifest = {"format": migrations.newest(), "origin": origin, "tables": tables}
            staged = f".{MANIFEST}.{os.urandom(16).hex()}"
            with folder.fs.open_output_stream(f"{folder.root}/{staged}") as out:
                out.write(json.dumps(manifest, indent=1).encode() + b"\n")
            folder.flush(staged, ".")
            # Only a local folder has a lock.
            if self._manifest_text() != self._text:
                raise BenchError(f"Another process wrote to {folder.name} meanwhile. Run the command again.")
            if absent := folder.lacks(parts):
                raise BenchError(
                    f"{folder.name}/{absent[0].path} was written but is not there. The export was not modified.\n"
                    "  On a cluster, every machine must see the same folder."
                )
            folder.fs.move(f"{folder.root}/{staged}", f"{folder.root}/{MANIFEST}")
            folder.flush(".")
            Export(folder).sweep()
        return is_news

    def sweep(self) -> None:
        """Delete the files that the manifest does not list: replaced ones, and those of failed writes."""
        with suppress(OSError):  # They do no harm, and the next write tries again.
            for path in filter(_OURS.fullmatch, self.folder.sizes().keys() - {part.path for part in self.parts}):
                self.folder.fs.delete_file(f"{self.folder.root}/{path}")

    def _manifest_text(self) -> bytes | None:
        try:
            with self.folder.fs.open_input_stream(f"{self.folder.root}/{MANIFEST}") as stream:
                return bytes(stream.read())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _parse(self, text: bytes) -> None:
        where = f"{self.folder.name}/{MANIFEST}"
        try:
            manifest = json.loads(text)
            if manifest["format"] > migrations.newest():
                raise BenchError(f"{where} has format {manifest['format']}, from a newer benchhouse. Upgrade this one.")
            self.origin = manifest["origin"]
            self.parts = [Part(**each) for parts in manifest["tables"].values() for each in parts]
            if odd := [part.path for part in self.parts if not _OURS.fullmatch(part.path)]:
                raise ValueError(f"it lists {odd[0]!r}")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise BenchError(f"{where} is damaged ({error}). Copy it again, or delete it and export anew.") from None


@contextmanager
def writing(where: StrPath) -> Iterator[Export]:
    """An export, new or not, to which nothing happens until `commit`. Writers to a local folder queue."""
    folder = Folder.at(where)
    with explained(f"{folder.name} cannot be written"), ExitStack() as stack:
        folder.fs.create_dir(folder.root)
        if folder.is_local:
            stack.enter_context(locks.writer(Path(folder.root, f".{MANIFEST}.lock")))
            stack.callback(lambda: Export(folder).sweep())  # Elsewhere, the files could be another writer's.
        yield Export(folder)


@contextmanager
def explained(what: str) -> Iterator[None]:
    """DuckDB passes on Arrow's errors as its own."""
    import duckdb

    try:
        yield
    except (OSError, pa.ArrowException, duckdb.Error) as error:
        raise BenchError(f"{what}: {str(error).splitlines()[0]}") from None


def _without_secrets(text: str) -> str:
    return re.sub(r"://[^/\s]*:[^/\s]*@|(?<=\S)\?\S*", lambda found: "://" if found[0][0] == ":" else "", text)
