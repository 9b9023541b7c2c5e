"""The accuracy that docs/history.md promises, measured with the script that it names."""

import runpy
from types import SimpleNamespace

from support import ROOT

script = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "changepoints.py")))


def test_the_score_pairs_each_label_once():
    assert script.hits([10, 11, 40, 66], [15, 34, 60, 61]) == 2
    assert script.f1([10, 11], [12]) == 2 * 2 / (3 + 2)


def test_flat_series_stay_quiet():
    assert script.false_alarms(script.ours) <= 1


def test_small_steps_are_found():
    assert script.steps_found(script.ours) >= 95


def test_real_traces(shared):
    assert script.mean_f1(script.ours, script.traces(shared / "changepoints")) >= 0.70
