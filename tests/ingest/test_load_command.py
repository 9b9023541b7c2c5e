import os
import pty
import subprocess
import sys

import duckdb
import pytest

GOOD = "m:\n->CPU:\n\tmean:  2.5\n"


def test_the_summary_counts_each_outcome_and_says_what_to_try(house):
    house.write("logs/single.log", GOOD)
    house.bench("load", "logs")
    house.write("logs/async.log", GOOD)
    house.write("logs/notes.txt", "nothing to see\n")
    house.write("logs/model.bin", bytes(range(256)) * 100)
    done = house.bench("load", "logs")
    assert (done.returncode, done.stdout) == (0, "")
    assert "logs/model.bin: skipped: not a text file" in done.stderr
    assert "Loaded 1 file (1 run, 1 sample); 1 unchanged, 2 skipped, 0 problems." in done.stderr
    assert "Next: bench" in done.stderr


def test_a_damaged_file_is_named_with_its_line_and_the_others_load(house):
    house.write("single.log", GOOD)
    house.write("async.log", GOOD + "->GPU:\n\tmean:  2.x5\n")
    done = house.bench("load", ".")
    assert done.returncode == 1
    assert "async.log:5: error: m: '2.x5' is not a number" in done.stderr
    assert house.value("SELECT count(*) FROM samples") == 2


def test_strict_loads_nothing_when_there_is_an_error(house):
    house.write("single.log", GOOD)
    house.write("async.log", GOOD + "->GPU:\n\tmean:  2.x5\n")
    assert house.bench("load", ".", "--strict").returncode == 1
    assert not house.db.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["load", "absent"], "absent: No such file"),
        (["load", "other"], "nothing was recognised"),
        (["load", "single.log", "--db", "other/notes.txt"], "not a DuckDB file"),
        (["load", "single.log", "--db", "foreign.duckdb"], "not a benchhouse warehouse"),
        (["load", "single.log", "--loader", "shrak"], "Did you mean shark"),
        (["load", "single.log", "--label", "x"], "KEY=VALUE"),
        (["load", "single.log", "--time", "01/02/2024"], "day first or month first"),
        (["sql", "SELECT 1", "--db", "other/notes.txt"], "not a DuckDB file"),
        (["sql", "SELECT 1", "--db", "absent.duckdb"], "There is no warehouse"),
        (["sql", "SELEC 1"], "SELEC"),
        (["report", "shark", "--run", "nothing"], "No run matches"),
    ],
)
def test_what_cannot_be_done_gets_one_line_and_status_2(house, arguments, cause):
    house.write("other/notes.txt", "nothing to see\n")
    house.load(house.write("single.log", GOOD))
    duckdb.connect(house.folder / "foreign.duckdb").close()
    done = house.bench(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert cause in done.stderr
    assert (house.folder / "other/notes.txt").read_text() == "nothing to see\n"


def test_a_load_succeeds_while_another_process_reads(house):
    house.load(house.write("single.log", GOOD))
    script = (
        "import duckdb; con = duckdb.connect('warehouse.duckdb', read_only=True); print(flush=True); input();"
        "print(con.sql('SELECT count(*) FROM runs').fetchall()[0][0])"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()
        assert house.bench("load", house.write("async.log", GOOD)).returncode == 0
        assert reader.communicate(b"\n")[0] == b"1\n"
    assert house.value("SELECT count(*) FROM runs") == 2


def test_a_terminal_gets_a_progress_bar(house):
    house.write("single.log", GOOD)
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "benchhouse", "load", "."], stderr=theirs, env=environment, check=True)
    assert b"Reading 1 file" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)


def test_the_warehouse_is_chosen_by_option_then_environment_then_settings(house, monkeypatch):
    house.write("single.log", GOOD)
    house.write("bench.toml", 'db = "data/settings.duckdb"\n')
    house.bench("load", "single.log")
    monkeypatch.setenv("BENCH_DB", "environment.duckdb")
    house.bench("load", "single.log")
    house.bench("load", "single.log", "--db", "option.duckdb")
    made = sorted(str(path.relative_to(house.folder)) for path in house.folder.rglob("*.duckdb"))
    assert made == ["data/settings.duckdb", "environment.duckdb", "option.duckdb"]


@pytest.mark.parametrize("name", ["HEAD", "HEAD~1", "@", "FETCH_HEAD"])
def test_a_commit_name_that_moves_is_refused_without_git(house, name):
    house.write("a.csv", "benchmark,value\na,1\n")
    done = house.bench("load", "a.csv", "--commit", name)
    assert (done.returncode, house.db.exists()) == (2, False)
    assert "--git" in done.stderr
