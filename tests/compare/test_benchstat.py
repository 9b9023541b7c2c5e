"""benchstat's own test files, against the output that its tests expect."""

import csv
import re

import pytest

import benchhouse

PREFIXES = {"n": 1e-9, "µ": 1e-6, "Mi": 2**20, "Gi": 2**30, "": 1}
VALUE = r"([\d.]+)(\w*)(?: ± +(\d+)%)?"
ROW = re.compile(rf"(\S+?)(?:-8)? +{VALUE} +{VALUE} +(~|[-+][\d.]+%)(?: \(p=([\d.]+) n=10\))?")


@pytest.fixture
def samples(shared, house):
    return shared / "samples" / "harnesses" / "go-benchstat"


def test_every_row_of_the_crc_pair(samples):
    compared = benchhouse.compare(samples / "crc-old.txt", samples / "crc-new.txt", threshold=0)
    ours = {(row["benchmark"].removeprefix("Benchmark"), row["unit"]): row for row in compared.rows.to_pylist()}
    ours |= {("geomean", row["unit"]): row for row in compared.geomeans.to_pylist()}
    printed = filter(None, map(ROW.fullmatch, (samples / "expected/crcIgnore.stdout").read_text().splitlines()))
    for match in printed:
        name, *values, change, p = match.groups()
        row = ours.pop((name, "B/s" if values[1].endswith("i") else "s"))
        for side, (number, prefix, spread) in ("base", values[:3]), ("new", values[3:]):
            half_digit = 0.5001 * 10 ** -len(number.partition(".")[2])
            assert row[side] / PREFIXES[prefix] == pytest.approx(float(number), abs=half_digit), name
            assert spread is None or row[f"{side}_spread_pct"] == pytest.approx(int(spread), abs=0.5001), name
        assert change in ("~", f"{row['change_pct']:+.2f}%"), name
        if p:
            assert (row["verdict"] == "unchanged") == (change == "~"), name
            # benchstat's test is exact with ties as well.
            assert row["p_value"] == pytest.approx(float(p), abs=0.02), name
    assert not ours


def test_old_and_new(samples):
    compared = benchhouse.compare(samples / "old.txt", samples / "new.txt", threshold=0)
    expected = list(csv.reader((samples / "expected/csvOldNew.stdout").read_text().splitlines()))[5:]
    rows = compared.rows.to_pylist() + compared.geomeans.to_pylist()
    for row, (_, base, _, new, _, change, _) in zip(rows, expected, strict=True):
        assert (row["base"], row["new"]) == pytest.approx((float(base), float(new)), rel=1e-12, abs=0)
        assert change == ("~" if row.get("verdict") == "unchanged" else f"{row['change_pct']:+.2f}%")


def test_geomeans_with_zeros(samples):
    compared = benchhouse.compare("before", by="note", within=samples / "zero.txt")
    means = {row["metric"]: (row["base"], row["new"], row["change_pct"]) for row in compared.geomeans.to_pylist()}
    assert means["x"] == (None, None, 0)
    assert means["y"] == (None, pytest.approx(100), None)


def test_exact_units_and_single_samples(samples):
    compared = benchhouse.compare("before", by="note", within=samples / "units.txt")
    assert compared.rows["change_pct"].to_pylist() == [5, 0]
    [mean] = compared.geomeans.to_pylist()
    assert f"{mean['base']:.1f} {mean['new']:.1f} {mean['change_pct']:+.2f}" == "100.5 103.0 +2.47"
    [row] = benchhouse.compare("before", by="note", within=samples / "smallSample.txt").rows.to_pylist()
    assert (row["verdict"], row["judged_by"], row["p_value"], row["base_low"]) == ("unchanged", "threshold", None, None)


def test_along_a_part_of_the_name(samples):
    [row] = benchhouse.compare("json", by="format", within=samples / "old.txt").rows.to_pylist()
    assert (row["comparison"], row["benchmark"]) == ("gob", "BenchmarkEncode")
    assert (row["base"], row["new"]) == pytest.approx((1718e-9, 3065.5e-9))
