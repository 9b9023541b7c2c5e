"""`bench load --git`, on repositories that the tests make."""

import os
import random
import subprocess

import pytest

import benchhouse
from benchhouse.history import ancestry
from benchhouse.history.git import Repository
from benchhouse.ingest.commits import _in_order
from history_support import load


class Repo:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments, time=1_700_000_000):
        who = {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
        env = os.environ | who | {"GIT_COMMITTER_DATE": f"{time} +0000", "GIT_CONFIG_GLOBAL": os.devnull}
        done = subprocess.run(["git", *arguments], cwd=self.folder, env=env, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self, subject, **options):
        self.git("commit", "--allow-empty", "-m", subject, **options)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


def measured_order(house):
    return [commit for (commit,) in house.rows("SELECT commit_sha FROM history ORDER BY point")]


@pytest.mark.parametrize("clock", [0, -3600], ids=["rebased within a second", "clock running backwards"])
def test_ancestry_outranks_commit_times_and_run_times(house, repo, clock):
    commits = [repo.commit(f"change {index}", time=1_700_000_000 + clock * index) for index in range(12)]
    shuffled = random.Random(0).sample(range(12), 12)
    values = [100.0 if index < 7 else 150.0 for index in shuffled]
    load(house, {"b": values}, commit=lambda run: commits[shuffled[run]][:8], git=repo.folder)
    assert measured_order(house) == commits
    assert house.rows("SELECT previous_commit_sha, commit_sha FROM change_points") == [(commits[6], commits[7])]


def test_ancestry_can_be_added_later_and_keeps_acknowledgements(house, repo):
    commits = [repo.commit(f"change {index}") for index in range(10)]
    load(house, {"b": [1.0] * 5 + [2.0] * 4}, name="b.csv", commit=lambda run: commits[run + 1][:7])
    load(house, {"b": [1.0]}, first=20, commit=lambda _: commits[0])
    benchhouse.acknowledge("b", reason="expected", db=house.db)
    assert house.load("b.csv", git=repo.folder).written
    assert measured_order(house) == commits
    assert house.rows("SELECT commit_sha, status FROM change_points") == [(commits[6], "acknowledged")]
    assert not house.load("b.csv", git=repo.folder).written


def test_untested_commits_are_listed_for_bisecting(house, repo):
    old = [repo.commit(f"old {index}") for index in range(4)]
    repo.git("checkout", "-b", "side", old[0])
    side = repo.commit("add a cache")
    repo.git("checkout", "main")
    skipped = repo.commit("rename things")
    repo.git("merge", "--no-ff", "side", "-m", "merge")
    new = [repo.git("rev-parse", "HEAD")] + [repo.commit(f"new {index}") for index in range(3)]
    load(house, {"b": [1.0] * 4 + [2.0] * 4}, commit=(old + new).__getitem__, git=repo.folder)
    assert benchhouse.changes(db=house.db)["untested_commits"].to_pylist() == [f"{side} {skipped}"]
    shown = house.bench("changes").stdout
    assert f"{side[:10]} add a cache" in shown and f"git bisect start {new[0][:10]} {old[3][:10]}" in shown


def test_ranges_agree_with_git_on_a_random_graph(repo):
    rng, tree, commits = random.Random(3), repo.git("write-tree"), []
    for index in range(30):
        parents = [
            part for parent in rng.sample(commits[-6:], min(index, rng.randint(1, 2))) for part in ("-p", parent)
        ]
        commits.append(repo.git("commit-tree", tree, *parents, "-m", str(index), time=1_700_000_000 + index // 5))
    graph = _in_order(Repository(repo.folder).ancestry(commits))
    for _ in range(25):
        base, tip = rng.sample(commits, 2)
        assert set(ancestry.since(graph, base, [tip])) == set(repo.git("rev-list", f"{base}..{tip}").split())


def test_shallow_clones_add_up_to_one_history(house, repo, tmp_path):
    commits = []
    for index in range(3):
        commits.append(repo.commit(f"change {index}", time=1_700_000_000 - index))
        repo.git("clone", "--depth=1", repo.folder.as_uri(), str(tmp_path / f"clone{index}"))
    for index in (2, 0, 1):
        path = house.write(f"{index}.csv", f"benchmark,value\nb,{index}\n")
        assert house.bench("load", path, "--commit", "HEAD", "--git", tmp_path / f"clone{index}").returncode == 0
    assert measured_order(house) == commits


def test_a_tag_stays_the_name_of_its_commit(house, repo):
    commit = repo.commit("release")
    repo.git("tag", "-a", "v1.0", "-m", "release")
    house.load(house.write("b.csv", "benchmark,value\nb,1\n"), commit="v1.0", git=repo.folder)
    assert (house.value("SELECT commit_sha FROM runs"), measured_order(house)) == ("v1.0", [commit])


def test_unknown_commits_are_named_and_go_by_time(house, repo):
    summary = load(house, {"b": [1.0, 2.0]}, commit=["--all", "a b"].__getitem__, git=repo.folder)
    assert summary.ok and "2 measured commits" in summary.problems[0].message
    assert measured_order(house) == ["--all", "a b"]


def test_a_missing_repository_loads_nothing(house):
    done = house.bench("load", house.write("b.csv", "benchmark,value\nb,1\n"), "--git", "nowhere")
    assert (done.returncode, "--git nowhere" in done.stderr, house.db.exists()) == (2, True, False)
