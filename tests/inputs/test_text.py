import random
import struct
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from benchhouse.errors import ReadError
from benchhouse.inputs import entry, text
from benchhouse.inputs.entry import Entry
from benchhouse.inputs.source import Source
from benchhouse.inputs.times import parse_time

LINES = ["café: 1.5 µs", "", "  second\tline"]
PLAIN = "\n".join(LINES) + "\n"
STAMP = "2024-03-14T09:26:53"


def prefixed(prefix):
    return "".join(f"{prefix}{line}\n" for line in LINES).encode()


SAVED = {
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "bare cr": PLAIN.replace("\n", "\r").encode(),
    "bom": PLAIN.encode("utf-8-sig"),
    "a bom on each line, from cat": prefixed("\ufeff"),
    "utf-16 le": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 be": f"\ufeff{PLAIN}".encode("utf-16-be"),
    "windows-1252": PLAIN.encode("cp1252"),
    "both encodings": PLAIN.encode().replace("µ".encode(), b"\xb5"),
    "colour": prefixed("\x1b[2K\x1b[1;32m\x1b(B"),
    "link": prefixed("\x1b]8;;file:x\x1b\\"),
    "buildkite": prefixed("\x1b_bk;t=1710408413000\x07"),
    "jenkins notes": prefixed("\x1b[8mha:////4AbC+\x1b[0m"),
    "github": prefixed(f"{STAMP}.0000000Z "),
    "gh run view": prefixed(f"bench (linux)\tRun it\t{STAMP}.0000000Z "),
    "gitlab": prefixed(f"{STAMP}.000000Z 01O "),
    "jenkins": prefixed(f"[{STAMP}.000Z] "),
}


def source_of(tmp_path, content):
    path = tmp_path / "file"
    path.write_bytes(content)
    return Source(Entry.at("file", str(path), path.stat()))


@pytest.mark.parametrize("form", SAVED)
def test_loaders_see_the_same_lines(tmp_path, form):
    source = source_of(tmp_path, SAVED[form])
    assert source.is_text
    assert list(source.lines()) == list(enumerate(LINES, 1))
    assert source.cut_line is None
    expected = datetime(2024, 3, 14, 9, 26, 53, tzinfo=UTC) if STAMP.encode() in SAVED[form] else None
    assert (source.ci_time and parse_time(source.ci_time)) == expected


@pytest.mark.parametrize("form", SAVED)
def test_it_does_not_matter_where_blocks_end(form):
    content, chance = SAVED[form], random.Random(form)
    for _ in range(20):
        cuts = [0, *sorted(chance.sample(range(1, len(content)), 5)), len(content)]
        pieces = text.whole_lines(content[start:end] for start, end in pairwise(cuts))
        assert "".join(text.clean(piece)[0] for piece in pieces) == PLAIN


@pytest.mark.parametrize("row", [f"{STAMP}Z,sort,1", f"{STAMP}Z\tsort\t1", f"sort\t1\t{STAMP}Z", f"a\tb\t{STAMP}Z c"])
def test_a_time_in_a_table_is_not_taken_for_a_ci_timestamp(tmp_path, row):
    assert source_of(tmp_path, f"{row}\n".encode()).text == f"{row}\n"


def test_lines_are_numbered_across_blocks_and_a_cut_one_is_known_in_time(tmp_path, monkeypatch):
    monkeypatch.setattr(entry, "_BLOCK", 10_000)
    source = source_of(tmp_path, "\r\n".join(map(str, range(1, 20_001))).encode())
    seen = [(line, text, source.cut_line == line) for line, text in source.lines()]
    assert seen == [(line, str(line), line == 20_000) for line in range(1, 20_001)]


def test_a_line_past_the_limit_is_refused_without_reading_on(monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 1 << 20)
    blocks = iter([b"x" * 400_000] * 10)
    with pytest.raises(ReadError, match="longer than the limit of 1 MiB"):
        list(text.whole_lines(blocks))
    assert len(list(blocks)) == 7


def test_a_hole_left_by_a_crash_does_not_join_two_numbers(house):
    house.write("t.csv", b"benchmark,value\n" + b"a,1\n" * 50 + b"a,12\0\0\0\x0034\n\0\0b,2\n")
    assert [each.line for each in house.load().problems] == [52]
    assert house.value("SELECT max(value) FROM samples") == 2


def test_deeply_nested_json_is_a_problem(house):
    house.write("t.jsonl", '{"benchmark":"a","value":1}\n' + "[" * 100_000 + "\n")
    assert [(each.line, each.message) for each in house.load().problems] == [(2, "the JSON is nested too deeply")]


def test_large_binary_files_are_not_read_whole(house, monkeypatch):
    noise = random.Random(1).randbytes(200_000)
    header = b'{"layer.weight":{"dtype":"F16","shape":[4,4]},' * 3000
    house.write("model.safetensors", struct.pack("<Q", len(header)) + header + noise)
    house.write("plot.png", b"\x89PNG\r\n\x1a\n" + noise)
    monkeypatch.delattr(Entry, "blocks")
    assert [each[1:3] for each in house.load(dry_run=True).files] == [("skipped", "not a text file")] * 2


def test_a_file_that_only_starts_as_text_is_left_after_its_first_block(house, monkeypatch):
    house.write("installer.sh", b"echo unpacking\n" * 5000 + random.Random(1).randbytes(400_000))
    monkeypatch.setattr(entry, "_BLOCK", 100_000)
    read = []
    blocks = Entry.blocks
    monkeypatch.setattr(Entry, "blocks", lambda *given: (read.append(each) or each for each in blocks(*given)))
    assert [each.outcome for each in house.load(dry_run=True).files] == ["skipped"]
    assert len(read) <= 2
