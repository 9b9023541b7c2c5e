"""Numbers and ids never depend on the order or the grouping of loads."""

import random
import shutil
from itertools import pairwise

import pytest

from support import ROOT, House, every_view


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
