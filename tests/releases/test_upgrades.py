"""A warehouse that a release wrote opens whole. `keep.py` made each archive, at its release."""

import json
import tarfile
from pathlib import Path

import pytest

import benchhouse
from support import every_view

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def released(request, house):
    with tarfile.open(request.param) as archive:
        archive.extractall(house.folder, filter="data")
    return house


def assert_whole(house):
    then, now = json.loads((house.folder / "rows.json").read_text("utf-8")), every_view(house)
    assert [name for name in then if now.get(name) != then[name]] == []


def test_the_current_release_has_an_archive():
    assert ".dev" in benchhouse.__version__ or f"{benchhouse.__version__}.tar.xz" in [each.name for each in ARCHIVES]


def test_every_view_keeps_its_rows_through_an_upgrade(released):
    assert_whole(released)
    assert released.bench("views", "sync").returncode == 0
    assert_whole(released)
    assert benchhouse.status().faults == []
    [by_hand] = released.rows("SELECT n, value, mean FROM results WHERE benchmark = 'by_hand'")
    assert by_hand == pytest.approx((3, 0.002, 0.003), rel=1e-15, abs=0)
    assert released.value("FROM slowest") == 0.006
    assert [each.name for each in benchhouse.baselines()] == ["kept"]


def test_its_files_count_once_and_its_series_go_on(released):
    runs, series = (
        released.rows("SELECT run_id FROM runs ORDER BY 1"),
        released.rows("SELECT series_id FROM series ORDER BY 1"),
    )
    released.load("logs")
    assert released.rows("SELECT run_id FROM runs ORDER BY 1") == runs
    released.load("logs", force=True)
    assert released.rows("SELECT series_id FROM series WHERE benchmark <> 'gone' ORDER BY 1") == series
