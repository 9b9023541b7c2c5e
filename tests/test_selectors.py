import pytest

from benchhouse import BenchError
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
