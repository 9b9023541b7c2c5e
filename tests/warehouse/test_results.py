"""Which numbers a result is made from."""

import random
import statistics

import pytest

from benchhouse import loader as loader_module
from benchhouse.loader import Loader
from benchhouse.records import field


@pytest.fixture
def result_of(house, monkeypatch):
    def load(cases):
        """`cases` maps each name to its samples: (kind, statistic, milliseconds, n)."""

        def read(source):
            run = source.run()
            for name, samples in cases.items():
                for kind, statistic, value, n in samples:
                    run.case(name).add(field("time", "ms", kind, statistic), value, 1, n)

        monkeypatch.setattr(loader_module, "_holders", lambda: [Loader("toy", read, markers=("toy",))])
        house.load(house.write("a.log", "toy\n"))
        rows = house.rows("SELECT benchmark, basis, n, value, mean, min, max, stddev FROM results")
        return {name: tuple(rest) for name, *rest in rows}

    return load


def test_raw_values_are_used_where_they_are_complete_and_summaries_otherwise(result_of):
    raw = [("repeat", "value", value, None) for value in (1000, 3000, 8000)]
    observed = [("observation", "value", 9000, None)]
    expected = {
        "complete": ("repeats", 3, 3, 4, 1, 8, pytest.approx(13**0.5)),
        "observed": ("observations", 1, 9, 9, 9, 9, None),
        "incomplete": ("reported_median", 50, 2, 5, None, 9, None),
        "mean only": ("reported_mean", 1, 5, 5, None, None, 1),
        "two figures": ("reported_value", 2, 2, 2, None, None, None),
    }
    cases = {
        "complete": [*raw, *observed, ("summary", "median", 7000, 3), ("repeat", "warmup", 99000, None)],
        "observed": [*observed, ("summary", "mean", 7000, None)],
        "incomplete": [
            *raw,
            ("summary", "median", 2000, 50),
            ("summary", "mean", 5000, 50),
            ("summary", "max", 9000, 50),
        ],
        "mean only": [("summary", "mean", 5000, None), ("summary", "stddev", 1000, None), ("summary", "p80", 1, None)],
        "two figures": [("summary", "value", 1000, None), ("summary", "value", 3000, None)],
        "no figure": [("summary", "max", 1000, None)],
    }
    assert result_of(cases) == expected


def test_results_agree_with_the_standard_library_and_with_their_view(house, result_of):
    rng = random.Random(5)
    values = {f"b{index}": [rng.lognormvariate(0, 2) for _ in range(rng.randint(2, 9))] for index in range(40)}
    actual = result_of({name: [("repeat", "value", each, None) for each in times] for name, times in values.items()})
    for name, times in values.items():
        figures = [each(times) / 1000 for each in (statistics.median, statistics.mean, min, max, statistics.stdev)]
        assert actual[name][1:] == pytest.approx([len(times), *figures])
    assert house.rows("FROM stored_results ORDER BY ALL") == house.rows("FROM computed_results ORDER BY ALL")
