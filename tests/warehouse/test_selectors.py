from datetime import date

import pytest

from benchhouse import BenchError, changes, compare, explain, pin_baseline, remove
from benchhouse.project import Project
from benchhouse.selectors import select
from benchhouse.warehouse import access


def test_every_kind_of_selector(house):
    def log(path, model, mean, **options):
        house.load(house.write(path, f"{model}:\n->CPU:\n\tmean: {mean}\n"), **options)

    log("old/single_2024-01-01.log", "a", 1, commit="abcd1111", labels={"it's/x": "y"})
    log("old/single_2024-01-02.log", "b", 2, commit="abcd2222", run="tuesday")
    log("older/single_2024-01-03.log", "a", 3, branch="main")
    project = Project.find()
    with access.read(project) as con:

        def chosen(selector):
            results = select(con, project, selector).results
            return [
                value
                for (value,) in con.sql(f"SELECT value FROM results NATURAL JOIN ({results}) ORDER BY 1").fetchall()
            ]

        expected = {
            "latest": [2, 3],
            "latest~1": [1],
            "tuesday": [2],
            "abcd1": [1],
            "commit=abcd1": [1],
            "it's/x=y": [1],
            "branch=main": [3],
            "old": [1, 2],
            "./old/": [1, 2],
            str(house.folder / "older/single_2024-01-03.log"): [3],
            ".": [1, 2, 3],
        }
        assert {selector: chosen(selector) for selector in expected} == expected
        for selector, cause in {"abcd": "more than one commit", "latest~2": "no series", "tusday": "tuesday"}.items():
            with pytest.raises(BenchError, match=cause):
                chosen(selector)


def test_a_commit_is_found_however_much_of_it_was_stored(house):
    whole = "4f2a9c1" + "0" * 33
    for number, commit in enumerate([whole[:7], whole, "1000000", "10000001"]):
        house.load(house.write(f"{number}.csv", f"benchmark,value\nb,{number}\n"), commit=commit)
    runs = {each: pin_baseline("b", each).runs for each in (whole[:7], whole[:10].upper(), whole, "1000000")}
    assert list(runs.values()) == [2, 2, 2, 1]


def test_a_selector_that_matches_nothing_names_the_likely_cause(house):
    house.load(house.write("a.csv", "benchmark,value\nb,1\n"), commit="abcdef0", branch="main", labels={"gpu": "A100"})
    house.write("pr/a.csv", "benchmark,value\nb,2\n")
    causes = {"main": "branch=main", "pr": "bench load pr", "abc": "at least 4", "gpu=a100": "include: A100"}
    for selector, cause in causes.items():
        with pytest.raises(BenchError, match=cause):
            pin_baseline("b", selector)


def test_an_overwritten_path_is_its_last_content_to_compare_with_and_all_of_it_to_remove(house):
    for value in 100, 2000:
        house.load(house.write("ci/results.csv", f"benchmark,value\nb,{value}\n"))
    pin_baseline("main", "ci")
    (house.folder / "ci/results.csv").unlink()
    new = house.write("new.csv", "benchmark,value\nb,3000\n")
    assert [compare(base, new).rows["base"].to_pylist() for base in ("main", "ci/results.csv")] == [[2000], [2000]]
    assert len(remove("ci", dry_run=True).runs) == 2


def test_python_takes_ids_and_dates_as_python_has_them(house):
    for day in 1, 2:
        house.load(house.write(f"{day}.csv", f"benchmark,value,unit\na,{day},s\n"), time=date(2025, 3, day))
    [(first,), (second,)] = house.rows("SELECT run_id FROM runs ORDER BY started_at")
    assert compare(first, second).rows["change_pct"].to_pylist() == [100]
    assert len(explain("a", run=first).results) == 1
    assert changes(since=date(2025, 3, 2)).num_rows == 0
    assert [run.started_at.day for run in remove(first).runs] == [1]
