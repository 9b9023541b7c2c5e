"""An empty warehouse, kept in the user's cache folder: copying one is far quicker than parsing every view.

The cache is only ever a shortcut. If it is missing, damaged or cannot be written, the warehouse is built afresh.
"""

import hashlib
import os
import tempfile
import zlib
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import duckdb
import platformdirs

from ..inputs.times import now
from . import catalog, migrations, view_files
from .connection import ALIAS, connect

_KEPT = 32


def create(path: Path, block_size: int) -> None:
    """Make a warehouse with the built-in tables and views, and no rows."""
    cached = platformdirs.user_cache_path("benchhouse") / f"{_digest(block_size)}.blank"
    try:
        content = zlib.decompress(cached.read_bytes())  # This checks a checksum too.
    except (OSError, zlib.error):
        with connect(path, block_size=block_size) as con:
            con.execute("BEGIN")
            migrations.migrate(con, path, is_new=True)
            catalog.sync(con)
            con.execute(f"COMMIT; CHECKPOINT {ALIAS}")
        with suppress(OSError):
            _keep(path, cached)
    else:
        path.write_bytes(content)


def stamp(con: duckdb.DuckDBPyConnection) -> None:
    """Date a new warehouse's tables and views from now, not from when the cached one was built."""
    con.execute("UPDATE stored_migrations SET applied_at = ?", [now()])
    con.execute("UPDATE stored_definitions SET installed_at = ?", [now()])


def _digest(block_size: int) -> str:
    """Covers the SQL and the code that installs it. sqlglot's date stands for its version, which is slow to get."""
    parser = find_spec("sqlglot")
    parser_date = os.stat(parser.origin).st_mtime_ns if parser and parser.origin else None
    digest = hashlib.sha256(f"{duckdb.__version__} {parser_date} {block_size}".encode())
    sources = [*view_files.sql_root().rglob("*.sql"), *Path(__file__).parent.glob("*.py")]
    for source in sorted(sources):
        digest.update(b"%s\0%s\0" % (source.name.encode(), source.read_bytes()))
    return digest.hexdigest()


def _keep(path: Path, cached: Path) -> None:
    cached.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=cached.parent, suffix=".blank", delete=False) as out:
        out.write(zlib.compress(path.read_bytes(), 1))
    os.replace(out.name, cached)
    for old in sorted(cached.parent.glob("*.blank"), key=os.path.getmtime)[:-_KEPT]:
        old.unlink()
