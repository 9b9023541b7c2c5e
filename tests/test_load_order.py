"""Numbers and ids never depend on the order or the grouping of loads."""

import random
import shutil
from itertools import pairwise

import pytest

from benchhouse.project import Project
from benchhouse.warehouse import access
from support import ROOT, House

# When something was loaded is the one thing that may differ.
WALL_CLOCK = {"loaded_at", "installed_at"}


def every_view(house):

    with access.read(Project.find(house.db)) as con:
        names = con.execute("SELECT name FROM stored_definitions WHERE kind = 'view'").fetchall()
        tables = {name: con.sql(f"FROM {name}").to_arrow_table().to_pylist() for (name,) in names}
    return {name: sorted(map(comparable, rows)) for name, rows in tables.items()}


def comparable(row):
    """Sums of doubles may differ in their last digits with the order in which rows are stored."""
    cells = (cell for name, cell in row.items() if name not in WALL_CLOCK)
    return [f"{cell:.9g}" if isinstance(cell, float) else str(cell) for cell in cells]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_and_grouping_with_repeats_gives_the_same_views(seed, tmp_path_factory):
    rng = random.Random(seed)
    at_once, piecemeal = (House(tmp_path_factory.mktemp("project")) for _ in range(2))
    logs = shutil.copytree(ROOT / "examples/logs", at_once.folder / "logs")
    folders = sorted(logs.iterdir())
    for folder, prefix in zip(rng.sample(folders, 2), ("a-copy", "z-copy"), strict=True):
        shutil.copytree(folder, at_once.folder / prefix / folder.name)
    shutil.copytree(at_once.folder, piecemeal.folder, dirs_exist_ok=True)
    paths = sorted(path.relative_to(at_once.folder) for path in at_once.folder.rglob("*") if path.is_file())
    at_once.load()

    paths += rng.sample(paths, 10)
    rng.shuffle(paths)
    cuts = [0, *sorted(rng.sample(range(5, len(paths) - 5, 5), 3)), len(paths)]
    for start, end in pairwise(cuts):
        piecemeal.load(*paths[start:end])

    expected, actual = every_view(at_once), every_view(piecemeal)
    assert expected["results_v1"]
    for name in expected:
        assert actual[name] == expected[name], name
