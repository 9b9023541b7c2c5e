import random
import runpy
import subprocess
import sys
from datetime import datetime

import pytest

from support import ROOT

make = runpy.run_path(str(ROOT / "examples" / "generators" / "onednn.py"))
attempt, settings, filtered = make["attempt"], make["settings"], make["filtered"]
SPEEDUPS = "SELECT model, batch_size, vanilla_us, onednn_us, speedup FROM onednn_speedup ORDER BY ALL"


def text(lines):
    return "\n".join(lines) + "\n"


def load(house, lines):
    house.write("run.log", text(lines))
    house.load("run.log")


def sweep(vanilla, onednn, model="m", **more):
    return [*settings(1, 0), *attempt(model, vanilla, **more), *settings(1, 1), *attempt(model, onednn, **more)]


@pytest.mark.parametrize("seed", range(6))
def test_the_table_is_the_scripts_to_the_byte(seed, house, shared):
    rng = random.Random(seed)
    models = rng.sample(["bert-large", "Zebra", "a_b", "a-b", "resnet50_v1-5", "x" * 30, "10", "9", "model"], 6)
    lines = []
    for onednn in (0, 1):
        for batch in rng.sample([1, 2, 16, 64, 128], 3):
            lines += settings(batch, onednn)
            for model in rng.sample(models, rng.randrange(7)):
                lines += attempt(model, None if rng.random() < 0.2 else int(10 ** rng.uniform(0, 9)))
    house.write("to_parse.log", text(filtered(lines)))
    if seed % 2:
        house.write("verbose.log", text(lines))
    house.load()
    script = [sys.executable, shared / "originals" / "onednn.py", "to_parse.log"]
    assert house.render("onednn") == subprocess.run(script, capture_output=True, text=True, check=True).stdout


def test_an_unfiltered_log_with_other_paths_and_deeper_traces_loads(house):
    lines = sweep(300, 200, "net_v1.5", folder="/data/graphs")
    load(house, [part for line in lines for part in (line.replace("+ echo", "++ echo"), "")])
    assert house.rows(SPEEDUPS) == [("net_v1.5", 1, 300, 200, 1.5)]
    assert house.rows("SELECT n, min, max FROM results ORDER BY value") == [(50, 180e-6, 240e-6), (50, 270e-6, 360e-6)]


def test_a_case_run_twice_has_two_samples(house):
    load(house, filtered(sweep(300, 100) + attempt("m", 200)))
    assert house.rows(SPEEDUPS) == [("m", 1, 300, 150, 2)]
    assert house.value("SELECT n FROM results WHERE (params ->> 'onednn') = '1'") == 2


def test_exponents_are_read(house):
    load(house, [line.replace("stats: 777,", "stats: 1.2e+06,") for line in sweep(777, 600000)])
    assert house.rows(SPEEDUPS) == [("m", 1, 1200000, 600000, 2)]


@pytest.mark.parametrize("times", [(5, 0), (0, 5)])
def test_a_time_of_zero_has_no_speedup(times, house):
    load(house, sweep(*times))
    assert house.rows("SELECT speedup FROM onednn_speedup") == [(None,)]


def test_only_a_case_that_started_and_failed_is_a_problem(house):
    load(house, filtered([*sweep(None, 200), *settings(16, 1), *attempt("m", 900)]))
    assert [line.split(",")[2].strip() for line in house.render("onednn").splitlines()[2:]] == ["?", "?"]
    assert house.rows("SELECT line, params FROM problems") == [(2, '{"batch_size":"1","onednn":"0"}')]


def test_a_plain_run_loads_with_no_onednn_setting(house):
    load(house, attempt("inception", 43366)[1:])
    assert house.rows("SELECT benchmark, params, value, better FROM results") == [
        ("inception", "{}", 0.043366, "lower")
    ]
    assert house.rows(SPEEDUPS) == []


def test_the_three_logs_of_a_sweep_count_once_and_two_sweeps_stay_apart(house):
    for folder, hour in (("a", 10), ("b", 11)):
        lines = sweep(300, 200, at=datetime(2025, 1, 1, hour)) + attempt("broken", None)
        house.write(f"{folder}/verbose.log", text(["profiler_session.cc: started", *lines]))
        house.write(f"{folder}/run.log", text(lines))
        house.write(f"{folder}/to_parse.log", text(filtered(lines)))
    house.load()
    assert house.rows("SELECT count(*) FROM samples WHERE statistic = 'mean' GROUP BY run_id") == [(2,), (2,)]
    assert house.value("SELECT count(*) FROM problems") == 2


def test_the_geometric_mean_covers_models_timed_both_ways(house):
    load(house, sweep(200, 100, "a") + sweep(800, 100, "b") + sweep(None, 100, "c"))
    assert house.rows("SELECT batch_size, speedup, models, unmatched FROM onednn_geomean") == [
        (1, pytest.approx(4), 2, 1)
    ]
    assert "4.00x" in house.render("onednn", "html")


def test_graphs_with_one_name_in_two_folders_stay_apart(house):
    load(house, sweep(200, 100, folder="/a") + sweep(300, 100, folder="/b"))
    assert house.rows("SELECT model, speedup FROM onednn_speedup ORDER BY 1") == [("/a/m", 2), ("/b/m", 3)]


def test_a_load_lists_a_failure_once_however_many_logs_tell_of_it(house):
    summary = house.load(ROOT / "examples" / "logs" / "onednn")
    # One model fails without oneDNN, at each of three batch sizes.
    assert [(each.path.rpartition("/")[2], each.kind) for each in summary.problems] == [("verbose.log", "failed")] * 3
