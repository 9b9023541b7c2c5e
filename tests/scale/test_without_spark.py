"""The base install."""

import subprocess
import sys

import pytest

WITHOUT = "import sys; sys.modules['pyspark'] = None; from benchhouse.cli import main; main()"


def bench(*arguments):
    return subprocess.run([sys.executable, "-c", WITHOUT, *arguments], capture_output=True, text=True)


@pytest.fixture(autouse=True)
def no_java(house, monkeypatch):
    monkeypatch.setenv("PATH", str(house.folder))
    monkeypatch.delenv("JAVA_HOME", raising=False)


@pytest.mark.parametrize("arguments", [["load", "a.csv", "--export", "out"], ["sql", "SELECT 1"], ["views"]])
def test_bench_spark_says_what_to_install(arguments):
    done = bench("spark", *arguments)
    assert done.returncode == 2
    assert "pip install 'benchhouse[spark]'" in done.stderr and "Java 17" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_everything_else_works(house):
    house.write("a.csv", "benchmark,value\na,1\n")
    for arguments in "load a.csv", "export out", "load out --db other.duckdb", "spark load --help":
        assert bench(*arguments.split()).returncode == 0
