"""Printed units, with their factors from the definitions of the SI and binary prefixes."""

import json
import re

import pytest

from support import ROOT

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
    **dict.fromkeys(["%", "percent", "pct"], ("%", 1, None)),
    **{f"{each}/s": (f"{each}/s", 1, None) for each in ("failed", "dropped", "error", "failure", "lost", "rejected")},
    "dropped-bytes/s": ("B/s", 1, None),
    "ns/miss": ("s/miss", 1e-9, "lower"),
    "transmissions/s": ("transmissions/s", 1, "higher"),
    **dict.fromkeys(["Mbits/sec", "Mbps", "Mb/sec"], ("B/s", 125e3, "higher")),
    "Tbps": ("B/s", 125e9, "higher"),
    "Bps": ("B/s", 1, "higher"),
    "MBps": ("B/s", 1e6, "higher"),
    "MBytes/sec": ("B/s", 1e6, "higher"),
    **dict.fromkeys(["mib", "MiB"], ("B", 2**20, "lower")),
    "kib/s": ("B/s", 1024, "higher"),
    "PB": ("B", 1e15, "lower"),
    "PiB": ("B", 2**50, "lower"),
    **dict.fromkeys(["TFLOPS", "TFLOP/s", "TFLOPS/s", "tflops", "TFlops"], ("flop/s", 1e12, "higher")),
    "PFLOPS": ("flop/s", 1e15, "higher"),
    "GFLOPS/W": ("flop/s/W", 1e9, "higher"),
    "GFLOPs": ("flop", 1e9, None),
    **dict.fromkeys(["GOPS", "Gops/s", "Gop/s", "GHz"], ("ops/s", 1e9, "higher")),
    **dict.fromkeys(["call/s", "calls/s", "Hz"], ("ops/s", 1, "higher")),
    "Mops": ("ops", 1e6, None),
    "ms/kop": ("s", 1e-6, "lower"),
    "kIOPS": ("io/s", 1e3, "higher"),
    "Mpps": ("packets/s", 1e6, "higher"),
    "QPS": ("queries/s", 1, "higher"),
    "tpm": ("tps", 1 / 60, "higher"),
    "ips": ("ips", 1, "higher"),
    **dict.fromkeys(["1/s", "/s", "/sec"], ("/s", 1, "higher")),
    **dict.fromkeys(["k/s", "K/s"], ("/s", 1e3, "higher")),
    "Mi/s": ("/s", 2**20, "higher"),
    "Miitems/s": ("items/s", 2**20, "higher"),
    "Mchar/s": ("chars/s", 1e6, "higher"),
    "Mrows": ("rows", 1e6, None),
    "J/ktok": ("J/tok", 1e-3, "lower"),
    **dict.fromkeys(["img/s", "imgs/sec", "Images/s"], ("images/s", 1, "higher")),
    **dict.fromkeys(["inf/s", "infer/sec", "inferences/s"], ("inferences/s", 1, "higher")),
    **dict.fromkeys(["tok/sec/user", "tok/s/user"], ("tok/s/user", 1, "higher")),
    **dict.fromkeys(["tokens/s/gpu", "tok/s/GPU"], ("tok/s/gpu", 1, "higher")),
    "MB/gpu/sec": ("B/gpu/sec", 1e6, "higher"),
    "nsecs": ("s", 1e-9, "lower"),
    "hrs": ("s", 3600, "lower"),
    "cpu-sec": ("s", 1, "lower"),
    "pJ": ("J", 1e-12, "lower"),
    "MJ": ("J", 1e6, "lower"),
    "mW": ("W", 1e-3, None),
    "watts": ("W", 1, None),
    **{each: (each, 1, None) for each in ("K", "M", "MS", "Mib", "mbps", "mHz", "MWh", "mops")},
}


def test_units(house):
    house.write("t.jsonl", "".join(json.dumps({"benchmark": each, "unit": each, "value": 1}) + "\n" for each in UNITS))
    house.load()
    rows = house.rows("SELECT raw_unit, unit, value, better FROM samples")
    assert len(rows) == len(UNITS)
    assert {
        printed: (unit, pytest.approx(value, rel=1e-12, abs=0), better) for printed, unit, value, better in rows
    } == UNITS


def test_no_spelling_has_two_meanings(house):
    """A second row for one printed unit would store each of its samples twice."""
    listed = re.findall(r"\('([^']+)', '", (ROOT / "sql" / "views" / "core" / "units_v1.sql").read_text("utf-8"))
    words = {prefix + word for each in listed for word in each.split() for prefix in ("", *"kKMGT", "Ki", "Mi", "Ti")}
    units = {form for word in words for form in (word, word.upper(), word.lower(), f"s/{word}")}
    house.write("t.jsonl", "".join(json.dumps({"benchmark": each, "unit": each, "value": 1}) + "\n" for each in units))
    house.load()
    assert house.value("SELECT count(*) FROM units") == len(units)
