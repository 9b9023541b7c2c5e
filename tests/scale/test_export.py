"""Writing an export, and reading it back."""

import json

import duckdb
import pyarrow.fs
import pytest

import benchhouse
import history_support as history
from benchhouse import BenchError
from benchhouse.exporting import folder, layout, merging, writing
from benchhouse.inputs.exports import MANIFEST
from benchhouse.project import Project
from benchhouse.warehouse import access, integrity
from scale_support import VIEWS, view_differences


def files_in(path):
    return {str(each.relative_to(path)): each.stat().st_mtime_ns for each in path.rglob("*") if each.is_file()}


def listed(path):
    return {part["path"] for parts in json.loads((path / MANIFEST).read_text())["tables"].values() for part in parts}


def night(house, index):
    history.load(house, {"a": [10.0 + index], "b": [20.0]}, name=f"night{index}.csv", first=index * 31)


def test_loading_an_export_back_gives_every_views_rows(full, house):
    assert house.bench("export", "out", "--db", full.db).returncode == 0
    done = house.bench("load", "out")
    assert done.returncode == 0, done.stderr
    assert view_differences(full, house, [*VIEWS, "in_ms"]) == {}
    assert house.rows("SELECT DISTINCT status FROM change_points ORDER BY 1") == [
        ("acknowledged",),
        ("muted",),
        ("open",),
    ]
    with access.read(Project.find(house.db)) as con:
        assert integrity.faults(con) == []
    before = house.db.stat().st_mtime_ns
    assert not house.load("out").written
    assert house.db.stat().st_mtime_ns == before


def test_every_table_is_merged_or_worked_out(full):
    merged = {*merging.FACTS, *merging.DECISIONS, "samples", "series", "fields", "baselines", "rules", "definitions"}
    follows = {"runs", "run_readings", "results", "exact_p"}
    with access.read(Project.find(full.db)) as con:
        assert set(layout.tables(con)) == {f"stored_{name}" for name in merged | follows}


def test_only_what_changed_is_written_and_plain_readers_see_each_row_once(house):
    out = house.folder / "out"
    night(house, 0)
    benchhouse.export(out)
    first = files_in(out)
    assert not benchhouse.export(out).written
    assert files_in(out) == first
    night(house, 1)
    benchhouse.export(out)
    kept = {name.split("/part")[0].split("/written")[0] for name, _ in first.items() & files_in(out).items()}
    assert {"stored_samples", "stored_results", "stored_runs/month=2024-01", "stored_series"} <= kept
    values = f"SELECT raw_value FROM '{out}/stored_samples/*/*.parquet' ORDER BY 1"
    assert duckdb.sql(values).fetchall() == [(10,), (11,), (20,), (20,)]
    benchhouse.remove("night0.csv")
    benchhouse.export(out)
    assert duckdb.sql(values).fetchall() == [(11,), (20,)]
    assert set(files_in(out)) == {MANIFEST, *listed(out)}


def test_small_files_are_written_as_one(house, houses, monkeypatch):
    monkeypatch.setattr(writing, "_SMALL_FILES", 1)
    for index in range(3):
        night(house, index)
        benchhouse.export("out")
    assert len(list(house.folder.glob("out/stored_samples/*/*"))) == 1
    other = houses()
    other.load(house.folder / "out")
    assert view_differences(house, other, ["samples", "results"]) == {}


def test_an_export_that_fails_leaves_the_last_one_whole(house, houses, monkeypatch):
    night(house, 0)
    benchhouse.export("out")
    house.write("out/stored_samples/notes.txt", "mine")
    night(house, 1)
    with monkeypatch.context() as patch:
        patch.setattr(layout, "write_others", lambda *_: (_ for _ in ()).throw(OSError(28, "No space left on device")))
        with pytest.raises(BenchError, match=r"out cannot be written: .*No space left"):
            benchhouse.export("out")
    other = houses()
    other.load(house.folder / "out")
    assert other.value("SELECT count(*) FROM samples") == 2
    assert set(files_in(house.folder / "out")) == {MANIFEST, "stored_samples/notes.txt", *listed(house.folder / "out")}


def test_a_filesystem_that_is_not_local(house, houses, monkeypatch):
    memory = pyarrow.fs._MockFileSystem()
    monkeypatch.setattr(folder.Folder, "at", lambda where: folder.Folder(where, memory, "bucket/out"))
    for index in range(2):
        night(house, index)
        benchhouse.export("mock://bucket/out")
    other = houses()
    benchhouse.load("mock://bucket/out", db=other.db)
    assert view_differences(house, other, ["samples", "runs"]) == {}

    with folder.writing("mock://bucket/out") as slower:
        night(house, 2)
        benchhouse.export("mock://bucket/out")
        with pytest.raises(BenchError, match="Another process wrote"):
            slower.commit([])
    assert benchhouse.load("mock://bucket/out", db=other.db).runs == 1


def test_runs_from_elsewhere_are_not_overwritten(house, houses):
    other = houses()
    night(other, 0)
    night(house, 1)
    benchhouse.export("out", db=other.db)
    refused = house.bench("export", "out")
    assert refused.returncode == 2 and "night0.csv" in refused.stderr and "--replace" in refused.stderr
    house.load("out")
    assert benchhouse.export("out").runs == 2
    assert benchhouse.export("out", db=other.db, replace=True).runs == 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda part, manifest: part.unlink(), "is missing"),
        (lambda part, manifest: part.write_bytes(part.read_bytes()[:-9]), "wrong size"),
        (lambda part, manifest: part.write_bytes(b"PAR1" + bytes(60) + part.read_bytes()[64:]), "cannot be loaded"),
        (lambda part, manifest: manifest.write_text("{"), "is damaged"),
        (lambda part, manifest: manifest.write_text('{"format": 9999}'), "newer benchhouse"),
        (lambda part, manifest: manifest.write_text(manifest.read_text().replace('h": "', 'h": "../')), "is damaged"),
    ],
)
def test_a_damaged_export_is_refused(house, houses, damage, message):
    night(house, 0)
    benchhouse.export("out")
    damage(next(house.folder.glob("out/stored_samples/*/*")), house.folder / "out" / MANIFEST)
    other = houses()
    with pytest.raises(BenchError, match=message):
        other.load(house.folder / "out")
    assert not other.db.exists()


def test_options_that_do_not_apply_are_refused(house):
    night(house, 0)
    benchhouse.export("out")
    with pytest.raises(BenchError, match="is an export"):
        house.load("out", commit="abc")
    with pytest.raises(BenchError, match="runs of an export"):
        house.load("night0.csv", select="latest")


def test_a_folder_load_takes_other_exports_and_passes_over_its_own(house, houses):
    other = houses()
    night(other, 1)
    benchhouse.export("artifacts/runner", db=other.db)
    night(house, 0)
    benchhouse.pin_baseline("old")
    benchhouse.export("out")
    benchhouse.remove_baseline("old")
    assert house.load(".").count("skipped") == 0
    assert house.value("SELECT count(*) FROM runs") == 2
    assert benchhouse.baselines() == []


def test_logs_beside_an_export_still_load(house, houses):
    night(house, 0)
    benchhouse.export(".")
    house.write("logs/late.csv", "benchmark,value\nlate,1\n")
    assert house.load(".").runs == 1
    assert houses().load(house.folder, select="night0.csv").runs == 1
