"""Whatever stops a write, the warehouse stays as it was and the user is told why."""

import os
import resource
import runpy
import shutil
import signal
import subprocess
import sys

import duckdb
import pytest

from benchhouse import BenchError
from benchhouse.project import Project
from benchhouse.warehouse import access
from support import ROOT

LOAD = [sys.executable, "-m", "benchhouse", "load", "logs"]
NEW = "benchmark,value\nother,1\n"


@pytest.fixture
def untouched(loaded):
    """A warehouse with a file waiting to be loaded. The test must leave it unchanged, with nothing beside it."""
    loaded.write("logs/b.csv", NEW)
    before = loaded.db.read_bytes()
    yield loaded
    assert loaded.db.read_bytes() == before
    assert sorted(os.listdir(loaded.folder)) == ["logs", "warehouse.duckdb"]


def python(code):
    """Another process, once it has printed its first line."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-uc", code], text=True, **pipes)
    assert process.stdout.readline(), process.stderr.read()
    return process


def test_killed_loads_lose_nothing(tmp_path):
    figures, faults = runpy.run_path(str(ROOT / "benchmarks" / "stress.py"))["run"](tmp_path, 8, loaders=4, seed=1)
    assert faults == []
    assert figures["loads killed"] >= 8


@pytest.mark.parametrize("room", [-100_000, 1], ids=["while copying", "while writing"])
def test_full_disk(untouched, room):
    """A limit on the size of files stands in for the disk."""
    rows = "".join(f"b{number},{number * 0.37}\n" for number in range(30_000))
    untouched.write("logs/c.csv", f"benchmark,value\n{rows}")
    limit = untouched.db.stat().st_size + room
    done = subprocess.run(
        LOAD, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2)
    )
    assert done.returncode == 2
    assert done.stderr == (
        f"{untouched.db} cannot be written: File too large (a write needs room for a second copy of the file). "
        "The warehouse was not modified.\n"
    )


@pytest.mark.parametrize("wait", ["time.sleep(60)", "con.execute('SELECT sum(hash(range)) FROM range(10000000000)')"])
def test_ctrl_c(untouched, wait):
    process = python(f"""if True:
        import signal, threading, time
        from benchhouse.cli import main
        from benchhouse.ingest import store
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def stall(con, *_):
            con.execute('SET threads = 1')  # DuckDB does not look for signals while it waits for a worker.
            threading.Timer(0.1, print, ['ready']).start()
            {wait}
        store.finish = stall
        __import__('sys').argv = ['bench', 'load', 'logs']
        main()""")
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=20)[1].strip() == "Interrupted. The warehouse was not modified."
    assert process.returncode == 130


@pytest.mark.parametrize(("what", "cause"), [("folder", "its folder, "), ("db", "the file is read-only")])
def test_read_only(untouched, what, cause):
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and (not shutil.which("setpriv") or subprocess.run([*as_user, "true"]).returncode):
        pytest.skip("root can write anywhere")
    getattr(untouched, what).chmod(0o555)
    done = subprocess.run([*as_user, *LOAD], capture_output=True, text=True)
    read = subprocess.run([*as_user, *LOAD[:3], "sql", "SELECT run FROM runs"], capture_output=True, text=True)
    getattr(untouched, what).chmod(0o755)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "logs/a.csv" in read.stdout


def test_a_stale_wal_is_neither_replayed_nor_dropped(loaded):
    loaded.write("logs/b.csv", NEW)
    code = "import duckdb, os; c = duckdb.connect('warehouse.duckdb'); c.sql('CREATE TABLE t AS SELECT 7'); os._exit(0)"
    subprocess.run([sys.executable, "-c", code], check=True)
    with pytest.raises(BenchError, match=r"warehouse\.duckdb\.wal holds changes"):
        loaded.load("logs")
    duckdb.connect(loaded.db).close()
    loaded.load("logs")
    assert loaded.rows("SELECT (FROM t), count(*) FROM runs") == [(7, 2)]


def test_a_wal_without_its_warehouse(house):
    house.write("warehouse.duckdb.wal", "left over")
    with pytest.raises(BenchError, match="Delete it"):
        house.load(house.write("a.csv", NEW))
    assert not house.db.exists()


def test_a_read_write_holder_is_named(untouched):
    with python("import duckdb; c = duckdb.connect('warehouse.duckdb'); print(); input()") as holder:
        for force in False, True:
            with pytest.raises(BenchError, match=rf"open for writing in the process with PID {holder.pid}\b"):
                untouched.load("logs", force=force)


def test_a_holder_in_this_process_is_named_and_keeps_its_lock(untouched):
    with duckdb.connect(untouched.db):
        with pytest.raises(BenchError, match=rf"PID {os.getpid()} \(this one\)"):
            untouched.load("logs")
        assert f"PID {os.getpid()}" in untouched.bench("load", "logs").stderr


def test_a_reader_holds_up_nothing_and_keeps_its_snapshot(loaded):
    loaded.write("logs/b.csv", NEW)
    with duckdb.connect(loaded.db, read_only=True) as reader:
        assert loaded.bench("load", "logs").returncode == 0
        assert reader.execute("SELECT count(*) FROM runs").fetchall() == [(1,)]
        assert loaded.value("SELECT count(*) FROM runs") == 2


def test_a_symlink_stays_one_and_the_file_keeps_its_mode(loaded, tmp_path):
    real = loaded.db.replace(tmp_path / "real.duckdb")
    loaded.db.symlink_to(real)
    real.chmod(0o640)
    loaded.load(loaded.write("logs/b.csv", NEW))
    assert loaded.bench("remove", "logs/a.csv", "--yes").returncode == 0
    assert loaded.db.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert loaded.value("SELECT benchmark FROM results") == "other"
    assert os.listdir(tmp_path) == ["real.duckdb"]


def test_a_load_with_nothing_new_clears_litter(untouched):
    untouched.write(".warehouse.duckdb.staging-1-x/warehouse.duckdb", "half")
    untouched.write(".warehouse.duckdb.lock", "")
    assert not untouched.load("logs/a.csv").written


def test_spilling_stays_out_of_the_working_folder(untouched):
    project = Project.find(untouched.db)
    setting = "SELECT current_setting('temp_directory')"
    with access.write(project) as draft:
        draft.keep = False
        assert ".warehouse.duckdb.staging-" in draft.con.execute(setting).fetchone()[0]
    assert not os.path.abspath(untouched.value(setting)).startswith(str(untouched.folder))


def test_a_growing_warehouse_moves_to_large_blocks(loaded):
    block_size = "SELECT max(block_size) FROM pragma_database_size()"
    assert loaded.value(block_size) == 32 << 10
    with access.write(Project.find(loaded.db), incoming=100 << 20):
        pass
    assert loaded.value(block_size) == 256 << 10
    assert loaded.rows("SELECT value FROM results ORDER BY 1") == [(0.002,), (0.01,)]


def test_the_cached_blank_saves_parsing_and_is_never_needed(house, tmp_path, monkeypatch):
    def imports_sqlglot(db):
        code = (
            f"import benchhouse, sys; assert benchhouse.load('a.csv', db='{db}').runs; print('sqlglot' in sys.modules)"
        )
        return subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b"True\n"

    house.write("a.csv", NEW)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert imports_sqlglot("first.duckdb")
    [cached] = tmp_path.glob("benchhouse/*")
    assert not imports_sqlglot("second.duckdb")
    house.write("a.csv", NEW.replace("1", "2"))
    cached.write_bytes(cached.read_bytes()[:-50] + bytes(50))
    assert not imports_sqlglot("second.duckdb")
    assert imports_sqlglot("third.duckdb")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cached))
    assert imports_sqlglot("fourth.duckdb")
