"""CSV and JSON output, read back by the standard library."""

import csv
import io
import json
import math
import random
from datetime import datetime
from decimal import Decimal

from benchhouse.rendering.tables import RowFormat, write_rows


def written(columns, rows, form):
    out = io.StringIO()
    write_rows(columns, rows, RowFormat(form), out)
    return out.getvalue()


def test_many_rows_come_back_exactly():
    rng = random.Random(1)
    texts = ["plain", 'a "b", c', "two\nlines", "µs", "null", "100%s", None]
    rows = [
        (rng.choice([None, 0.0, rng.gauss(0, 1) * 10.0 ** rng.randint(-300, 300)]), n << 60, rng.choice(texts))
        for n in range(2500)
    ]
    columns = ["x", "100%", "a,b"]
    assert json.loads(written(columns, rows, "json")) == [dict(zip(columns, row, strict=True)) for row in rows]
    header, *read = csv.reader(io.StringIO(written(columns, rows, "csv")))
    assert header == columns
    assert [(float(x) if x else None, int(n), text or None) for x, n, text in read] == rows


def test_odd_cells():
    rows = [(math.inf, True, Decimal("1.50"), [1], datetime(2025, 1, 2), "=1+1"), (1.5, 1, None, None, None, "\x1b[2J")]
    assert written("abcdef", rows, "csv").splitlines()[1:] == [
        "inf,true,1.50,[1],2025-01-02 00:00:00,'=1+1",
        "1.5,1,,,,\\x1b[2J",
    ]
    assert list(json.loads(written("abcdef", rows, "json"))[0].values())[:4] == [None, True, 1.5, [1]]


def test_no_rows_and_empty_rows():
    assert (written("a", [], "csv"), written("a", [], "json")) == ("a\n", "[]\n")
    assert written("a", [(None,)], "csv") == 'a\n""\n'
