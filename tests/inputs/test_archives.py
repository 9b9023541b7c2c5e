import bz2
import gzip
import io
import lzma
import os
import pickle
import random
import subprocess
import sys
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchhouse.inputs import archives, compression
from benchhouse.inputs.entry import Entry
from benchhouse.inputs.source import Source

MTIME = 1_700_000_000
PACKERS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
STORED = "SELECT path, value FROM samples ORDER BY ALL"


def table(value):
    return f"benchmark,value\nsort,{value}\n".encode()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2023, 11, 14, 22, 13, 20)), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size, info.mtime = len(content), MTIME
            archive.addfile(info, io.BytesIO(content))
    return out.getvalue()


def packed(suffix, files):
    return zipped(files) if suffix == ".zip" else PACKERS[suffix.removeprefix(".tar")](tarred(files))


def entry(path):
    return Entry.at(path.name, str(path), path.stat())


def test_every_kind_of_compression_and_archive(house):
    expected = {}
    for value, suffix in enumerate([".zip", *(".tar" + each for each in PACKERS)]):
        house.write(f"a{suffix}", packed(suffix, {"./out/t.csv": table(value), "empty.txt": b""}))
        expected[f"a{suffix}/out/t.csv"] = value
    for value, (suffix, pack) in enumerate(PACKERS.items(), 10):
        house.write(f"t.csv{suffix}", pack(table(value)))
        expected[f"t.csv{suffix}"] = value
    house.write("inflated.csv.gz", table(20))
    assert house.load().problems == []
    assert dict(house.rows(STORED)) == {**expected, "inflated.csv.gz": 20}
    assert house.rows("SELECT DISTINCT epoch(started_at) FROM runs WHERE run LIKE 'a.%'") == [(MTIME,)]


def test_nested_archives_and_parquet(house):
    parquet = io.BytesIO()
    pq.write_table(pa.table({"benchmark": ["sort"] * 999, "value": range(999)}), parquet)
    inner = zipped({"t.csv.gz": gzip.compress(table(1)), "t.parquet": parquet.getvalue()})
    house.write("a.zip", zipped({"b.tgz": gzip.compress(tarred({"c.zip": inner}))}))
    house.load()
    assert house.rows("SELECT path, count(*) FROM samples GROUP BY 1 ORDER BY 1") == [
        ("a.zip/b.tgz/c.zip/t.csv.gz", 1),
        ("a.zip/b.tgz/c.zip/t.parquet", 999),
    ]


def test_nesting_stops_at_the_limit(house):
    content = zipped({"t.csv": table(0)})
    for depth in range(archives.MAX_DEPTH, 0, -1):
        content = zipped({"t.csv": table(depth), "n.zip": content})
    house.write("n.zip", content)
    [problem] = house.load().problems
    assert "deeper than the limit of 4" in problem.message
    assert sorted(value for _, value in house.rows(STORED)) == [1, 2, 3, 4]


def test_an_untouched_archive_is_not_opened_and_a_rewritten_one_adds_what_is_new(house, monkeypatch):
    house.write("a.zip", zipped({"t.csv": table(1), "u.csv": table(2)}))
    house.load()
    with monkeypatch.context() as patch:
        patch.delattr(archives, "members")
        assert [each.outcome for each in house.load().files] == ["unchanged"]
    house.write("a.zip", zipped({"t.csv": table(1), "u.csv": table(3)}))
    assert [each.outcome for each in house.load().files] == ["unchanged", "loaded"]
    house.write("unpacked/t.csv", table(1))
    house.load()
    assert [value for _, value in house.rows(STORED)] == [1, 2, 3]


@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
def test_siblings_are_found_in_either_direction_and_members_can_be_pickled(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    path.write_bytes(packed(suffix, {"first": b"1", "in/here": b"2", "in/last.gz": gzip.compress(b"3")}))
    (tmp_path / "outside").write_text("4")
    with archives.members(entry(path)) as found:
        source = Source(pickle.loads(pickle.dumps(found[1])))
    assert [source.sibling(name).text for name in ("../first", "last")] == ["1", "3"]
    assert source.sibling("../../outside") is None


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_member_names_are_only_text(house, pack):
    names = ["../../up.csv", "/root.csv", "win\\dows.csv", "it's\x1b[2J.csv", "__MACOSX/x.csv", "._fork.csv"]
    name = "a.zip" if pack is zipped else "a.tar"
    house.write(name, pack({each: table(value) for value, each in enumerate(names)}))
    assert "\x1b" not in house.bench("load", name, "--dry-run").stdout
    house.load()
    inside = {"%2E%2E/%2E%2E/up.csv": 0, "root.csv": 1, "win/dows.csv": 2, "it's\x1b[2J.csv": 3}
    assert dict(house.rows(STORED)) == {f"{name}/{path}": value for path, value in inside.items()}
    assert [each for each in os.listdir(house.folder) if "warehouse" not in each] == [name]


def test_damage_is_reported_and_never_stored(house):
    chance = random.Random(1)
    files = {f"{index}.csv": table(1000.125 + index) for index in range(5)}
    for suffix in (".zip", ".tar", ".tar.gz", ".tar.xz", ".tar.bz2"):
        whole = packed(suffix, files)
        for index in range(12):
            place = chance.randrange(len(whole.rstrip(b"\0")))
            house.write(f"cut{index}{suffix}", whole[:place])
            if suffix != ".tar":  # It has no checksum of its content.
                house.write(f"bad{index}{suffix}", whole[:place] + b"7" + whole[place + 1 :])
    house.write("good.csv", table(1000.125))
    summary = house.load()
    assert {value for _, value in house.rows(STORED)} <= {1000.125 + index for index in range(5)}
    assert {each.outcome for each in summary.files if each.path.startswith("cut")} == {"failed"}


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz", "a.log.gz"])
def test_expansion_stops_at_the_limit(house, monkeypatch, name):
    monkeypatch.setattr(compression, "_ALWAYS_ALLOWED", 1 << 20)
    monkeypatch.setattr(compression, "MAX_EXPANSION", 10)
    text = b"a line\n" * 300_000
    house.write(name, gzip.compress(text) if "log" in name else packed(name[1:], {"t.log": text}))
    [problem] = house.load().problems
    assert problem.path == name and "expands to more than the limit" in problem.message


def test_only_the_start_of_a_binary_member_is_kept(house, monkeypatch):
    monkeypatch.setattr(archives, "MAX_HELD", 20_000)
    house.write("a.zip", zipped({"weights.bin": random.Random(1).randbytes(200_000), "t.csv": table(1)}))
    assert [each[:3] for each in house.load().files] == [
        ("a.zip/t.csv", "loaded", "table"),
        ("a.zip/weights.bin", "skipped", "not a text file"),
    ]


def test_standard_input_may_be_compressed_or_an_archive(house):
    for piped in (gzip.compress(table(1)), zipped({"t.csv": table(2)}), packed(".tar.gz", {"t.csv": table(3)})):
        subprocess.run([sys.executable, "-m", "benchhouse", "load", "-"], input=piped, check=True)
    assert house.rows(STORED) == [("stdin", 1), ("stdin.tar/t.csv", 3), ("stdin.zip/t.csv", 2)]
