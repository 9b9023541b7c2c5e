"""The detector and the other history views, on series whose changes were planted."""

import json
import math
import random
import statistics

import pytest
from scipy import stats

from history_support import day, levels, load, sha, steps
from support import House


def spiked(values, spikes):
    return [value * spikes.get(index, 1) for index, value in enumerate(values)]


def climbing(values, per_run):
    return [value + per_run * index for index, value in enumerate(values)]


def flipping(seed):
    rng = random.Random(seed)
    return [value * (1.2 if rng.random() < 0.2 else 1) for value in levels((100, 200), seed=seed)]


PLANTED = {
    "flat": (levels((100, 60)), []),
    "a fourfold step": (levels((100, 30), (400, 30)), [30]),
    "one spike": (spiked(levels((100, 60)), {30: 3}), []),
    "two spikes in a row": (spiked(levels((100, 60)), {30: 1.5, 31: 1.5}), []),
    "spikes at both ends": (spiked(levels((100, 30)), {0: 2, 29: 2}), []),
    "two kinds of runner": (flipping(1), []),
    "one step": (levels((100, 40), (110, 40)), [40]),
    "a step near a huge spike": (spiked(levels((100, 40), (106, 40)), {30: 1000}), [40]),
    "two close steps": (levels((100, 40), (115, 4), (130, 40)), [40, 44]),
    "up and back": (levels((100, 40), (115, 5), (100, 40)), [40, 45]),
    "a small step after a large one": (levels((100, 40), (400, 25), (424, 40)), [40, 65]),
    "noisier after the step": (levels((100, 50)) + levels((150, 80), noise=0.06), [50]),
    "noisier on the same level": (levels((100, 50)) + levels((100, 80), noise=0.06), []),
    "ten runs": (levels((100, 5), (110, 5)), [5]),
    "two runs on a new level": (levels((100, 30), (130, 2)), []),
    "three runs on a new level": (levels((100, 30), (130, 3)), [30]),
    "a gap": (levels((100, 20)) + [None] * 30 + levels((110, 20)), [50]),
    "NaN beside the step": ([*levels((100, 29)), math.nan, *levels((110, 30))], [30]),
    "exact": (levels((4096, 10), (4160, 10), noise=0), [10]),
    "exact and constant": ([0.1] * 100, []),
    "exact and negligible": (levels((1000, 40), (1001, 40), noise=0), []),
    "zeros": ([0.0] * 20, []),
    "from zero": ([0.0] * 10 + [5.0] * 10, [10]),
    "to zero": ([5.0] * 10 + [0.0] * 10, [10]),
    "negative": (levels((-100, 20), (-80, 20)), [20]),
    "nanoseconds": (levels((2e-9, 20), (3e-9, 20)), [20]),
    "near the largest double": (levels((1e300, 20), (1e305, 20)), []),
    "climb": (climbing(levels((100, 160)), 0.15), []),
    "exact climb": (climbing([100.0] * 160, 0.25), []),
    "a step against a climb": (climbing(levels((100, 80), (92, 80)), 0.1), [80]),
    "one run": ([1.0], []),
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    house = House(tmp_path_factory.mktemp("planted"))
    load(house, {name: values for name, (values, _) in PLANTED.items()})
    return house


@pytest.fixture(scope="module")
def found(planted):
    rows = planted.dicts("FROM change_points ORDER BY point")
    return {name: [row for row in rows if row["benchmark"] == name] for name in PLANTED}


@pytest.mark.parametrize("name", PLANTED)
def test_finds_what_was_planted_and_nothing_else(found, name):
    assert [row["started_at"] for row in found[name]] == [day(index) for index in PLANTED[name][1]]


def test_sizes_and_signs(found):
    def sizes(name):
        return [(row["before"], row["after"], row["change_pct"], row["verdict"]) for row in found[name]]

    assert sizes("exact") == [(4096, 4160, 1.5625, "regressed")]
    assert sizes("from zero") == [(0, 5, None, "regressed")]
    assert sizes("to zero") == [(5, 0, -100, "improved")]
    assert found["negative"][0]["change_pct"] == pytest.approx(20, abs=1)
    assert [row["after"] for row in found["two close steps"]] == pytest.approx([115, 130], abs=2)
    assert found["a step against a climb"][0]["verdict"] == "improved"


def test_a_young_level_is_provisional_and_an_undone_one_reverted(found):
    assert [found[name][0]["is_provisional"] for name in ("three runs on a new level", "one step")] == [True, False]
    assert [(row["is_provisional"], row["is_reverted"]) for row in found["up and back"]] == [
        (False, True),
        (False, False),
    ]


def test_a_change_names_the_commits_on_both_sides(found):
    [row] = found["a gap"]
    assert (row["previous_commit_sha"], row["commit_sha"]) == (sha(19), sha(50))


def test_a_slow_climb_is_drift_and_a_step_is_not(planted):
    drifts = planted.rows("SELECT benchmark, verdict, before, after FROM drift WHERE first_point = 1 ORDER BY 1")
    assert [row[:2] for row in drifts] == [
        (name, "regressed") for name in ("a step against a climb", "climb", "exact climb")
    ]
    assert drifts[2][2:] == (100 + 0.25 * 7.5, 100 + 0.25 * 151.5)


def test_smoothing_is_the_median_of_five(planted):
    values = PLANTED["two kinds of runner"][0]
    rows = planted.rows(
        """SELECT smooth FROM history_smoothed JOIN series USING (series_id)
           WHERE benchmark = 'two kinds of runner' ORDER BY point"""
    )
    assert [smooth for (smooth,) in rows[2:-2]] == [statistics.median(values[at : at + 5]) for at in range(196)]


def test_noise_is_not_inflated_by_steps_or_spikes(planted):
    noise = dict(planted.rows("SELECT benchmark, noise_pct FROM series_noise"))
    for name in ("one spike", "a fourfold step"):
        assert noise[name] == pytest.approx(noise["flat"], rel=0.15), name
    assert [noise[name] for name in ("exact", "zeros", "from zero", "one run")] == [0, 0, 0, None]


def test_noise_estimates_the_standard_deviation(house):
    load(house, {f"b{seed}": levels((7, 50), noise=0.03, seed=seed) for seed in range(100)})
    assert house.value("SELECT avg(noise_pct) FROM series_noise") == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize(("noise", "change"), [(1, 1), (3, 1), (4, 5), (10, 2)])
def test_runs_needed_give_four_in_five(planted, noise, change):
    def power(runs):
        return stats.norm.sf(stats.norm.ppf(0.975) - change / (noise * math.sqrt(2 / runs)))

    runs = planted.value("SELECT runs_needed(?, ?)", noise, change)
    assert power(runs - 1) < 0.8 <= power(runs)


@pytest.mark.parametrize("order", [reversed, lambda rows: random.Random(0).sample(rows, len(rows))])
def test_the_order_of_rows_does_not_matter(house, order):
    load(house, {"b": levels((100, 25), (110, 15))}, order=order)
    assert steps(house, "b") == [25]


def test_scale_and_sign_do_not_move_the_changes(house):
    rng, series = random.Random(5), {}
    for seed in range(8):
        values = levels(*((rng.uniform(80, 120), rng.randint(3, 30)) for _ in range(5)), seed=seed)
        series |= {f"{seed}/{factor}": [value * factor for value in values] for factor in (1, -1, 2**-30)}
    load(house, series)
    points = dict(house.rows("SELECT benchmark, list(point ORDER BY point) FROM change_points GROUP BY 1"))
    assert points
    for seed in range(8):
        assert points.get(f"{seed}/1") == points.get(f"{seed}/-1") == points.get(f"{seed}/{2**-30}")


def test_the_verdict_follows_the_direction_of_the_unit(house):
    for unit in ("s", "ops/s", "widgets"):
        load(house, {"b": levels((100, 10), (120, 10))}, unit=unit)
    verdicts = dict(house.rows("SELECT unit, verdict FROM change_points"))
    assert verdicts == {"s": "regressed", "ops/s": "improved", "widgets": "changed"}


def test_a_threshold_in_the_settings_hides_smaller_changes(house):
    house.write("bench.toml", '[[metrics]]\nbenchmark = "*"\nthreshold = 5\n')
    load(house, {name: levels((100, 10), (new, 10), noise=0) for name, new in (("small", 104), ("large", 105))})
    assert house.rows("SELECT benchmark FROM change_points") == [("large",)]


def test_runs_of_one_commit_are_one_point(house):
    load(house, {"b": [1.0, 9.0, 2.0, 4.0, 5.0, 6.0]}, commit=lambda index: sha(index // 3))
    assert house.rows("SELECT point, value, runs FROM history ORDER BY 1") == [(1, 2, 3), (2, 5, 3)]
    assert house.rows("SELECT points, runs FROM series_noise") == [(2, 6)]


@pytest.mark.parametrize("other", [{"branch": "pr-7"}, {"branch": "main", "labels": {"machine": "slow"}}])
def test_branches_and_machines_are_kept_apart(house, other):
    load(house, {"b": levels((100, 20))}, branch="main")
    load(house, {"b": levels((150, 10))}, first=20, **other)
    assert steps(house, "b") == []
    assert house.rows("SELECT max(point) FROM history GROUP BY branch, machine ORDER BY 1") == [(10,), (20,)]


def test_a_series_that_stops_is_stale_and_a_weekly_one_is_not(house):
    weekly = [1.0 if index % 7 == 0 else None for index in range(34)]
    load(house, {"daily": levels((1, 34)), "weekly": weekly, "gone": levels((1, 30)), "once": [1.0]})
    load(house, {"daily": levels((1, 5))}, branch="merged")
    assert house.rows("SELECT benchmark, last_seen_at, missed FROM stale_series") == [("gone", day(29), 4)]


def test_thirty_real_runs_of_unchanged_code_raise_no_alarm(house, shared):
    for index, path in enumerate(sorted((shared / "samples/harnesses/history/pytest-storage").iterdir())):
        house.write(
            f"run{index}.json", path.read_text().replace("5b78858eb718649a31fb93d8dc96ca2cee41a4cd", sha(index))
        )
    house.load()
    assert house.value("SELECT max(point) FROM history") == 30
    assert house.rows("SELECT benchmark FROM change_points UNION ALL SELECT benchmark FROM drift") == []


def test_levels_of_a_real_history_are_medians_up_to_the_neighbouring_steps(house, shared):
    house.load(shared / "samples/harnesses/gab-datajs/vfps")
    histories = house.rows(
        """SELECT h.values, list({'at': point - 1, 'b': before, 'a': after} ORDER BY point)
           FROM (SELECT series_id, list(value ORDER BY point) AS values FROM history GROUP BY 1) AS h
           JOIN change_points USING (series_id) GROUP BY series_id, h.values"""
    )
    assert len(histories) >= 2
    for values, changes in histories:
        changes = [tuple(change.values()) for change in changes]
        edges = [0, *(at for at, _, _ in changes), len(values)]
        for start, (at, before, after), end in zip(edges, changes, edges[2:], strict=False):
            assert before == pytest.approx(statistics.median(values[start:at][-16:]))
            assert after == pytest.approx(statistics.median(values[at:end][:16]))


def test_another_tools_runs_without_a_branch_are_no_missed_points(house):
    load(house, {"daily": levels((1, 10)), "gone": levels((1, 6))})
    for index in range(7, 30):
        house.write(f"go/{day(index):%Y-%m-%d}.txt", f"goos: linux\nBenchmarkParse 100 {index} ns/op\nPASS\n")
    house.load("go")
    assert house.rows("SELECT benchmark, missed, newest_run_at FROM stale_series") == [("gone", 4, day(9))]


def test_other_runs_before_the_next_night_do_not_make_a_nightly_series_stale(house):
    load(house, {"nightly": levels((1, 10))})
    trials = "".join(f"trial{hour},1,2024-01-10T{hour}:00\n" for hour in (10, 11, 12))
    house.load(house.write("trials.csv", f"benchmark,value,time\n{trials}"))
    assert house.rows("FROM stale_series") == []
    house.load(house.write("later.csv", "benchmark,value,time\ntrial,1,2024-01-11T10:00\n"))
    assert house.rows("SELECT benchmark FROM stale_series") == [("nightly",)]


def test_a_green_job_that_sends_no_numbers_leaves_its_series_stale(house):
    for index in range(7):
        measured = [{"name": "t", "fullname": "t", "stats": {"median": 1.0, "rounds": 5}}] if index < 5 else []
        about = {"machine_info": {}, "commit_info": {"id": sha(index), "branch": "main"}, "version": "5.1.0"}
        house.write(f"{index}.json", json.dumps(about | {"benchmarks": measured, "datetime": day(index).isoformat()}))
    house.load()
    load(house, {"another job": levels((1, 7))}, branch="main")
    assert house.rows("SELECT DISTINCT benchmark, missed FROM stale_series") == [("t", 2)]
