"""Cases that are data: each folder under cases/ has input files in `input/`, and queries with their answers.

`NAME.sql` is a query, and `NAME.csv` the rows that it must give, worked out independently of the code.
Numbers agree to nine significant digits, and an empty cell is NULL.
"""

import csv
import shutil

import pytest

from support import ROOT

CASES = ROOT / "tests" / "cases"
FOLDERS = sorted(path.parent for path in CASES.rglob("input") if path.is_dir())


def expected_cell(text, actual):
    if isinstance(actual, int | float) and not isinstance(actual, bool) and text:
        return pytest.approx(float(text), rel=1e-9, abs=0)
    return text or None


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: str(folder.relative_to(CASES)))
def test_case(folder, house):
    shutil.copytree(folder / "input", house.folder, dirs_exist_ok=True)
    house.load()
    queries = sorted(folder.glob("*.sql"))
    assert queries
    for query in queries:
        header, *expected = csv.reader(query.with_suffix(".csv").read_text("utf-8").splitlines())
        actual = house.dicts(query.read_text("utf-8"))
        assert len(actual) == len(expected), (query.name, actual)
        for row, texts in zip(actual, expected, strict=True):
            got = {
                name: cell if cell is None or type(cell) in (int, float) else str(cell) for name, cell in row.items()
            }
            want = {name: expected_cell(text, row.get(name)) for name, text in zip(header, texts, strict=True)}
            assert got == want, query.name
