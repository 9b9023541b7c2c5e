"""What is committed from generators must be what they give today."""

import shutil
import subprocess
import sys

from support import ROOT, House, every_view

EXAMPLE = ROOT / "warehouse.duckdb.example"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_example_logs_are_what_their_generators_write(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/generate.py", tmp_path], check=True)
    assert contents(tmp_path) == contents(ROOT / "examples/logs"), "run: python examples/generate.py"


def test_the_example_warehouse_is_small_and_current(house, tmp_path):
    assert EXAMPLE.stat().st_size < 5_000_000
    committed = House(tmp_path)
    shutil.copy(EXAMPLE, committed.db)
    shutil.copytree(ROOT / "examples/logs", house.folder / "examples/logs")
    house.load("examples/logs")
    for query in ("SELECT name, sql FROM stored_definitions ORDER BY name", "SELECT number FROM stored_migrations"):
        assert committed.rows(query) == house.rows(query), "run: make example"
    assert every_view(committed) == every_view(house), "run: make example"
