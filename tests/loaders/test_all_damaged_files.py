"""Every loader at once, on the examples, test cases and real samples, cut and corrupted at seeded places."""

import random
import re
import shutil

import pytest

from benchhouse.errors import ReadError
from benchhouse.inputs.entry import Entry
from benchhouse.inputs.source import Source
from benchhouse.loader import Registry
from benchhouse.project import Project
from benchhouse.records import Run
from support import ROOT

LARGEST = 100_000
CUTS = 6
# Tables that people write by hand keep a last row that has no line end. test_plain_table.py has that rule.
HAND_WRITTEN = {"table"}


@pytest.fixture(params=["ours", "real"])
def files(request):
    if request.param == "real":
        folders = [request.getfixturevalue("shared") / "samples"]
    else:
        folders = [ROOT / "examples" / "logs", *(ROOT / "tests" / "cases").rglob("input")]
    found = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in found if 0 < path.stat().st_size <= LARGEST]


def numbers_in(path, registry):
    """Each (line, value) that the loaders record, with no warehouse in between."""
    found, runs = set(), []

    def start_run():
        runs.append(Run(lambda _, samples, __: found.update(zip(samples.line, samples.raw_value, strict=True))))
        return runs[-1]

    source = Source(Entry.at(str(path), str(path), path.stat()))
    source.run = start_run
    for loader in registry.matching(source):
        try:
            if loader.name not in HAND_WRITTEN:
                loader.read(source)
        except ReadError:
            runs.clear()
        while runs:
            runs.pop().flush()
    return found


def test_a_number_cut_short_is_never_recorded(files, house):
    registry, wrong, tried = Registry(Project.find()), [], 0
    for path in files:
        content, chance = path.read_bytes(), random.Random(path.name)
        copy = house.write(f"{path.parent.name}/{path.name}", content)
        whole = numbers_in(copy, registry)
        values, lines = {value for _, value in whole}, {line for line, _ in whole}
        starts = [0, *(end.end() for end in re.finditer(rb"\r\n?|\n", content))]
        places = [
            digit.start()
            for line in sorted(lines & set(range(1, len(starts) + 1)))
            for digit in re.compile(rb"(?<=[\d.,eE+-])[\d.,eE+-]").finditer(
                content, starts[line - 1], starts[line] if line < len(starts) else len(content)
            )
        ]
        for place in chance.sample(places, min(CUTS, len(places))):
            copy.write_bytes(content[:place])
            tried += 1
            wrong += [(str(path), place, each) for each in numbers_in(copy, registry) if each[1] not in values]
        copy.unlink()
    assert tried > 50 and wrong == []


def corrupted(content, chance):
    start = chance.randrange(len(content))
    before, after = content[:start], content[start + chance.choice((1, 20, 500)) :]
    filler = (b"", chance.randbytes(8), bytes(64), b"\n", b'"', b"9" * 400, b"1e999", b"-", content[:200])
    return before if chance.random() < 0.2 else before + chance.choice(filler) + after


def test_corruption_is_a_problem_and_the_load_goes_on(files, house):
    for index, path in enumerate(files):
        chance = random.Random(path.name)
        for attempt in range(2):
            house.write(f"{attempt}/{index}/{path.name}", corrupted(path.read_bytes(), chance))
    shutil.copy(ROOT / "examples" / "own-format" / "bench.toml", house.folder)
    done = house.bench("load", "0", "1")
    assert done.returncode == 1, done.stderr
    assert house.value("SELECT count(*) FROM files") == 2 * len(files)
    assert house.rows("SELECT count(*) > 0, bool_and(isfinite(value)) FROM samples") == [(True, True)]
