"""A site's folder is never left half written, and only files that were written there are touched."""

import os
import subprocess
import sys

import pytest

from benchhouse import BenchError
from benchhouse.rendering.publishing import MANIFEST, publish
from site_support import contents, render_site
from support import ROOT, House


def test_the_same_data_gives_the_same_bytes_and_touches_nothing(nightly):
    site = render_site(nightly)
    before = {path: path.stat().st_mtime_ns for path in site.rglob("*") if path.is_file()}
    assert nightly.bench("report", "--out", "elsewhere").returncode == 0
    assert contents(nightly.folder / "elsewhere") == contents(render_site(nightly))
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_another_warehouse_of_the_same_files_differs_only_in_its_last_load(nightly, tmp_path):
    other = House(tmp_path)
    other.write("logs/nightly.csv", (nightly.folder / "logs/nightly.csv").read_bytes())
    other.load("logs")
    ours, theirs = contents(render_site(nightly)), contents(render_site(other))
    assert ours | {"index.html": b""} == theirs | {"index.html": b""}


def test_a_failed_render_leaves_the_previous_site_whole(nightly):
    before = contents(render_site(nightly))
    nightly.write("logs/more.csv", "time,benchmark,value,unit\n2025-03-01,slower,9,ms\n")
    nightly.load("logs")
    nightly.write("reports/mine/report.j2", "{{ nothing }}")
    with pytest.raises(BenchError, match=r"report\.j2:1"):
        render_site(nightly)
    assert contents(nightly.folder / "site") == before


def test_only_files_that_were_written_are_deleted(tmp_path):
    publish(tmp_path, [("a.html", "a"), ("runs/1.html", "1"), ("series/2.html", "2")])
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "runs/notes.html").write_text("mine")
    publish(tmp_path, [("b.html", "b")])
    assert sorted(contents(tmp_path)) == [MANIFEST, "CNAME", "b.html", "runs/notes.html"]
    assert not (tmp_path / "series").exists()


def test_a_file_of_someone_else_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BenchError, match="not written by benchhouse"):
        publish(tmp_path, [("a.html", "a"), ("index.html", "ours")])
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_an_edited_list_deletes_nothing_outside_the_site(tmp_path):
    site, precious = tmp_path / "site", tmp_path / "precious"
    precious.write_text("mine")
    site.mkdir()
    (site / "link").symlink_to(tmp_path)
    (site / MANIFEST).write_text(f"../precious\n{precious}\nlink/precious\n\n")
    publish(site, [("a.html", "a")])
    assert precious.read_text() == "mine"


def test_a_render_that_dies_while_moving_files_is_finished_by_the_next(tmp_path, monkeypatch):
    replace = os.replace

    def die_at_b(source, target):
        if str(target).endswith("b.html"):
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", die_at_b)
        publish(tmp_path, [("a.html", "a"), ("b.html", "b")])
    publish(tmp_path, [("b.html", "b")])
    assert sorted(contents(tmp_path)) == [MANIFEST, "b.html"]


def test_overlapping_refreshes_end_with_the_site_of_all_their_data(nightly):
    for n in range(3):
        nightly.write(f"new/{n}.csv", f"time,benchmark,value,unit\n2025-03-0{n + 1},steady,3,ms\n")
    command = [sys.executable, "-m", "benchhouse", "refresh"]
    running = [subprocess.Popen([*command, f"new/{n}.csv"], cwd=nightly.folder) for n in range(3)]
    assert [each.wait() for each in running] == [0, 0, 0]
    assert nightly.value("SELECT count(*) FROM runs") == 23
    assert contents(nightly.folder / "site") == contents(render_site(nightly, "expected"))


def test_a_load_passes_over_the_site_and_finds_data_inside_its_folder(nightly):
    nightly.write("reports/plain/rows.sql", "SELECT 'total' AS benchmark, 5 AS value")
    nightly.write("reports/plain/report.j2", "{{ rows[0].value }}")
    assert (render_site(nightly) / "plain.csv").exists()
    nightly.write("site/extra.csv", "benchmark,value\nextra,1\n")
    seen = [each.path for each in nightly.load(".").files]
    assert [path for path in seen if path.startswith("site/")] == ["site/extra.csv"]


def test_the_examples_give_the_same_bytes_down_to_the_last_digit_of_a_fit(house):
    house.load(ROOT / "examples/logs")
    assert contents(render_site(house, "first")) == contents(render_site(house, "second"))
    assert len({house.render("stacked-layers", "csv") for _ in range(8)}) == 1
