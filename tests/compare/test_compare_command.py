"""Exit statuses, and the output for people."""

import pytest


@pytest.mark.parametrize(
    ("new", "options", "status"),
    [
        ({"x": 2, "y": 1}, [], 0),
        ({"x": 2, "y": 1}, ["--fail-on-regression"], 1),
        ({"x": 1}, ["--fail-on-regression", "--allow-removed"], 0),
        ({"x": 1, "y": [1, "oops"]}, [], 1),
        ({"z": 1}, ["--fail-on-regression", "--allow-removed"], 3),
        ({"x": 1}, ["--threshold", "-1"], 2),
    ],
)
def test_exit_status(house, table, new, options, status):
    done = house.bench("compare", table("old.csv", {"x": 1, "y": 1}), table("new.csv", new), *options)
    assert done.returncode == status, done.stderr


def test_colour_only_when_wanted_and_names_stay_text(house, table, monkeypatch):
    sides = table("old.csv", {"\x1b[2Jx": 1}), table("new.csv", {"\x1b[2Jx": 2})
    assert "\x1b" not in house.bench("compare", *sides).stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = house.bench("compare", *sides).stdout
    assert "\x1b[31m" in coloured
    assert "\x1b[2J" not in coloured


def test_markdown_leads_with_the_verdict_and_folds_the_unchanged(house, table):
    table("old.csv", {"<b>|x": 1, "same": 1})
    table("new.csv", {"<b>|x": 2, "same": 1})
    text = house.bench("compare", "old.csv", "new.csv", "--format", "markdown").stdout
    shown, folded = text.split("<details>")
    assert shown.startswith("### ❌ Performance regressed: 1 regressed, 1 unchanged\n")
    assert r"| &lt;b&gt;\|x | " in shown
    assert "| same |" in folded


def test_markdown_fits_a_comment_and_keeps_the_worst(house, table):
    names = [f"{'é' * 400}{n}" for n in range(1000)]
    table("old.csv", dict.fromkeys([*names, "worst"], 1))
    table("new.csv", dict.fromkeys(names, 2) | {"worst": 3})
    text = house.bench("compare", "old.csv", "new.csv", "--format", "markdown").stdout
    assert 30_000 < len(text.encode()) < 65_536
    assert text.splitlines()[4].startswith("| worst |")
    assert f"{1001 - text.count('| regressed |')} more rows did not fit" in text
