import shutil

import pytest

import benchhouse
from benchhouse.warehouse import view_files
from support import ROOT


@pytest.fixture(scope="session")
def example_db(tmp_path_factory):
    db = tmp_path_factory.mktemp("examples") / "warehouse.duckdb"
    benchhouse.load(ROOT / "examples" / "logs", db=db)
    return db


@pytest.fixture
def loaded(house):
    """A warehouse with one run: parse took 1, 2 and 6 ms, and print 10 ms."""
    house.write("logs/a.csv", "benchmark,value,unit\nparse,1,ms\nparse,2,ms\nparse,6,ms\nprint,10,ms\n", mtime=1e9)
    house.load("logs")
    return house


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """A copy of the built-in SQL, to edit, which this process then takes for its own."""
    root = shutil.copytree(view_files.sql_root(), tmp_path / "sql")
    monkeypatch.setattr(view_files, "sql_root", lambda: root)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return root
