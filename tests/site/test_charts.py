"""Axes, and where the chart macros put things."""

import random
import re

import pytest

from benchhouse.reporting import geometry
from benchhouse.reporting.templates import Templates
from site_support import HOSTILE, Page

HTML = Templates("html")


def draw(call, **data):
    return Page(HTML.from_string("{{ charts." + call + " }}").render(data))


@pytest.mark.parametrize(
    ("values", "unit", "zero", "labels", "shown_unit"),
    [
        ([0.0412, 0.0495], "s", False, ["40", "42", "44", "46", "48", "50"], "ms"),
        ([3, 870], "tok/s", True, ["0", "200", "400", "600", "800", "1,000"], "tok/s"),
        ([2.1e9, 2.5e9], "B/s", False, ["2.1", "2.2", "2.3", "2.4", "2.5"], "GB/s"),
        ([1e6, 3e6], "ops/s", True, ["0", "1M", "2M", "3M"], "ops/s"),
        ([100, 100], None, False, ["98", "99", "100", "101", "102"], ""),
        ([0, 0], None, False, ["0", "0.2", "0.4", "0.6", "0.8", "1.0"], ""),
    ],
)
def test_ticks_are_round_and_share_a_unit(values, unit, zero, labels, shown_unit):
    axis = geometry.axis(values, unit, zero=zero)
    assert ([label for _, label in axis.ticks], axis.unit) == (labels, shown_unit)


def test_any_values_fit_their_axis_and_its_labels_differ():
    rng = random.Random(1)
    for _ in range(2000):
        size, offset = 10 ** rng.uniform(-40, 40), rng.choice([0, 1, -1, 1000])
        values = [size * (offset + rng.uniform(-1, 1)) for _ in range(rng.randint(1, 4))]
        axis = geometry.axis(values, rng.choice(["s", "B", None]), zero=rng.random() < 0.5)
        assert axis.low <= min(values) <= max(values) <= axis.high
        assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 7


def test_twice_as_fast_and_twice_as_slow_are_mirror_images():
    page = draw("speedups('', rows)", rows=[["a", 2, "2x", "good"], ["b", 0.5, "2x", "bad"], ["c", 4, "4x", "good"]])
    bars = [(float(bar["x"][:-1]), float(bar["width"][:-1])) for bar in page.all("rect")]
    assert bars == [(50, 25), (25, 25), (50, 50)]


def test_a_fitted_line_runs_from_its_intercept_through_the_points():
    series = {"CPU": [[1, 3.0, ""], [4, 6.0, ""]]}
    page = draw("lines('', series, 'depth', '', 'time', 's', {'CPU': [2, 1]})", series=series)
    assert page.all("polyline", "fit")[0]["points"] == "0,66.67 100,0"


def test_shares_lie_end_to_end_and_are_lettered():
    page = draw("shares('', ['model', 'none', 'sampler'], [['decode', [70, none, 30], '']])")
    assert [(bar["x"], bar["width"]) for bar in page.all("rect")] == [("0%", "70%"), ("70%", "30%")]
    assert re.search(r"A 70%.*C 30%.*C sampler", page.text)


@pytest.mark.parametrize("name", HOSTILE[:-1])
@pytest.mark.parametrize(
    "call",
    [
        "trend(x, [[1, 1, x, x], [2, 2, x, x]], x, x, [[2, x, x, x]], note=x)",
        "lines(x, {x: [[1, 1, x]]}, x, x, x, x, point_name=x)",
        "speedups(x, [[x, 2, x, x]], x, x)",
        "histogram(x, [[x, 2, x, x]])",
        "shares(x, [x], [[x, [100], x]])",
        "distribution(x, [[1, 2, 3]], x, x, 1.5)",
    ],
)
def test_names_stay_text(call, name):
    page = draw(call, x=name)
    assert name in page.text
    assert not page.all("script") + page.all("img")


def test_missing_values_are_not_drawn_and_other_formats_draw_nothing():
    assert draw("speedups('', [['a', none, '', ''], ['b', 0, '', '']])").elements == []
    assert draw("lines('', {'a': [[none, 1, '']]}, '', '', '', '')").elements == []
    assert Templates("text").from_string("{{ charts.histogram('', [['a', 1, '', '']]) }}").render() == ""
