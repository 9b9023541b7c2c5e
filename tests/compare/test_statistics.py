"""The SQL statistics against scipy."""

import random
import statistics

import pytest
from scipy import stats

from support import House

SIZES = [4, 5, 6, 9, 10, 17, 20, 21, 35, 120]


def table(samples):
    rows = (f"{name},{value!r},s\n" for name, values in samples.items() for value in values)
    return "benchmark,value,unit\n" + "".join(rows)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """Random pairs of samples, with and without ties, and what the macro and the view say of them."""
    rng = random.Random(6)
    old, new = {"same": [3.0] * 5, "apart": [3.0] * 4}, {"same": [3.0] * 7, "apart": [4.0] * 4}
    for case in range(400):
        digits, shift = rng.choice([0, 1, 12]), rng.choice([0, 0, 1, 3, -20])
        old[f"b{case}"] = [round(rng.gauss(100, 2), digits) for _ in range(rng.choice(SIZES))]
        new[f"b{case}"] = [round(rng.gauss(100 + shift, 2), digits) for _ in range(rng.choice(SIZES))]
    house = House(tmp_path_factory.mktemp("statistics"))
    house.write("old.csv", table(old), mtime=1000)
    house.write("new.csv", table(new), mtime=2000)
    house.load()
    side = "(SELECT list(run_id) FROM runs WHERE run = '{}.csv')".format
    macro = house.dicts(f"FROM compare_runs({side('old')}, {side('new')}, NULL) ORDER BY benchmark")
    assert len(macro) == 402
    return old, new, macro, house.dicts("FROM baseline_changes ORDER BY benchmark")


def test_p_is_scipys(compared):
    old, new, rows, _ = compared
    methods = []
    for row in rows:
        before, after = old[row["benchmark"]], new[row["benchmark"]]
        is_exact = len({*before, *after}) == len(before + after) and max(len(before), len(after)) <= 20
        methods.append("exact" if is_exact else "asymptotic")
        expected = 1 if row["benchmark"] == "same" else stats.mannwhitneyu(before, after, method=methods[-1]).pvalue
        assert row["p_value"] == pytest.approx(expected, rel=1e-12 if is_exact else 2e-7, abs=0), row
    assert min(methods.count("exact"), methods.count("asymptotic")) > 40


def test_medians_and_their_intervals(compared):
    old, new, rows, _ = compared
    for row in rows:
        for side, samples in ("base", old), ("new", new):
            values = sorted(samples[row["benchmark"]])
            assert (row[side], row[f"n_{side}"]) == (pytest.approx(statistics.median(values)), len(values))
            # The narrowest pair of order statistics that misses the median at most 5% of the time.
            k = sum(stats.binom.cdf(range(len(values)), len(values), 0.5) <= 0.025)
            assert (row[f"{side}_low"], row[f"{side}_high"]) == ((values[k - 1], values[-k]) if k else (None, None))


def test_interval_covers_95_percent_at_every_size(house):
    house.write("a.csv", table({"a": [1]}))
    house.load()
    sizes, ranks = zip(*house.rows("SELECT n, median_rank(n) FROM range(6, 3000) AS sizes (n)"), strict=True)
    assert max(stats.binom.cdf([k - 1 for k in ranks], sizes, 0.5)) <= 0.025
    assert min(stats.binom.cdf([k + 1 for k in ranks], sizes, 0.5)) > 0.025


def test_the_view_equals_the_macro(compared):
    _, _, macro, view = compared
    columns = macro[0].keys() & view[0].keys()
    assert {"base", "new", "change_pct", "speedup", "p_value", "n_base", "n_new", "verdict", "judged_by"} <= columns
    for one, other in zip(macro, view, strict=True):
        assert {name: one[name] for name in columns} == pytest.approx({name: other[name] for name in columns})
