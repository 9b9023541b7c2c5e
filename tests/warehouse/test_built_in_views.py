"""Every built-in view and macro, each by itself, on the example logs."""

import re
import runpy

import duckdb
import pytest

from benchhouse.warehouse import definitions, view_files
from support import ROOT

FILES = view_files.built_in_files()
ALIASES = {name.rpartition("_v")[0] for name in FILES}


@pytest.fixture(scope="module")
def con(example_db):
    with duckdb.connect(example_db, read_only=True) as con:
        yield con


def test_no_two_files_share_a_name():
    names = [path.stem for folder in ("views", "macros") for path in (ROOT / "sql" / folder).rglob("*.sql")]
    assert sorted(names) == sorted(FILES)


def test_migrations_are_numbered_without_gaps_or_repeats():
    numbers = sorted(int(path.name[:4]) for path in (ROOT / "sql" / "migrations").glob("*.sql"))
    assert numbers == list(range(1, len(numbers) + 1))


def test_the_reference_is_up_to_date():
    is_current = (ROOT / "docs" / "views.md").read_text("utf-8") == runpy.run_path(ROOT / "docs" / "views.py")[
        "reference"
    ]()
    assert is_current, "run `make views-doc`"


def test_the_example_is_small(example_db):
    assert example_db.stat().st_size < 4_000_000


@pytest.mark.parametrize("name", FILES)
def test_definition(name, con):
    definition = definitions.parse(name, FILES[name].read_text("utf-8"), str(FILES[name]))
    assert re.fullmatch(r"[a-z][a-z0-9_]*_v[1-9]\d*", name)
    assert definition.summary
    assert not re.search(r"^(?:(?!--).)*\bif\(", definition.sql, re.I | re.M), "1.x clients need CASE, not if()"
    assert not definition.uses & ALIASES, "read NAME_vN, not its alias"
    assert [column for column, comment in definition.columns.items() if not comment] == []
    if definition.kind != "view":
        return
    for each in name, name.rpartition("_v")[0]:
        comments = con.execute("SELECT column_name, comment FROM duckdb_columns() WHERE table_name = ?", [each])
        assert dict(comments.fetchall()) == definition.columns
    assert definition.grain, "the header needs a `-- grain:` line"
    grain = ", ".join(f'"{column}"' for column in definition.grain)
    assert con.execute(f"SELECT {grain} FROM {name} GROUP BY ALL HAVING count(*) > 1 LIMIT 3").fetchall() == []
