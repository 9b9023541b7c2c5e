"""Printed units, with their factors from the definitions of the SI and binary prefixes."""

import json

import pytest

UNITS = {
    "ps": ("s", 1e-12, "lower"),
    "µs": ("s", 1e-6, "lower"),
    "μs": ("s", 1e-6, "lower"),
    "Milliseconds": ("s", 1e-3, "lower"),
    "ns/op": ("s", 1e-9, "lower"),
    "ns/iter": ("s", 1e-9, "lower"),
    "min/op": ("s", 60, "lower"),
    "ns/B": ("s/B", 1e-9, "lower"),
    "p99-ns": ("s", 1e-9, "lower"),
    "user-sec/op": ("s", 1, "lower"),
    "ops-sec": ("ops-sec", 1, None),
    "B/op": ("B", 1, "lower"),
    "text-bytes": ("B", 1, None),
    "heap-KiB/op": ("B", 1024, "lower"),
    "MB/s": ("B/s", 1e6, "higher"),
    "MB/sec": ("B/s", 1e6, "higher"),
    "GiB/s": ("B/s", 2**30, "higher"),
    "Mb/s": ("B/s", 125_000, "higher"),
    "Gbps": ("B/s", 125e6, "higher"),
    "Mb": ("Mb", 1, None),
    "ops/us": ("ops/s", 1e6, "higher"),
    "ops/min": ("ops/s", 1 / 60, "higher"),
    "ops-per-ms": ("ops/s", 1e3, "higher"),
    "iter/sec": ("ops/s", 1, "higher"),
    "Kelem/s": ("elem/s", 1e3, "higher"),
    "Mitems/s": ("items/s", 1e6, "higher"),
    "MS/s": ("samples/s", 1e6, "higher"),
    "ms/s": ("s/s", 1e-3, None),
    "fps": ("frames/s", 1, "higher"),
    "errors/s": ("errors/s", 1, None),
    "cache-misses/s": ("cache-misses/s", 1, None),
    "allocs/op": ("allocs", 1, "lower"),
    "cycles/iter": ("cycles", 1, "lower"),
    "cpb": ("cycles/B", 1, "lower"),
    "B/cycle": ("B/cycles", 1, "higher"),
    "insns/clk": ("instructions/cycles", 1, "higher"),
    "mWh": ("J", 3.6, "lower"),
    "tokens/J": ("tok/J", 1, "higher"),
    "J/tok": ("J/tok", 1, "lower"),
    "Mi": (None, 2**20, None),
    "%": ("%", 1, None),
}


def test_units(house):
    house.write("t.jsonl", "".join(json.dumps({"benchmark": each, "unit": each, "value": 1}) + "\n" for each in UNITS))
    house.load()
    rows = house.rows("SELECT raw_unit, unit, value, better FROM samples")
    assert len(rows) == len(UNITS)
    assert {printed: (unit, pytest.approx(value), better) for printed, unit, value, better in rows} == UNITS
