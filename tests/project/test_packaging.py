"""The package as users get it: a wheel holds every source file, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from support import ROOT

HOMES = {"src/benchhouse": "benchhouse", **{name: f"benchhouse/{name}" for name in ("loaders", "sql", "reports")}}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, because a stale build/ folder would ship deleted files."""
    copy = tmp_path_factory.mktemp("source")
    for home in HOMES:
        shutil.copytree(ROOT / home, copy / home, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=copy, check=True)
    return next((copy / "dist").glob("*.whl"))


def test_the_wheel_holds_every_source_file_and_works_elsewhere(wheel, tmp_path):
    expected = {
        f"{package}/{path.relative_to(ROOT / home)}"
        for home, package in HOMES.items()
        for path in (ROOT / home).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("benchhouse/")} == expected
        archive.extractall(tmp_path / "site")

    # -S keeps the checkout's editable install out, and the libraries come back through PYTHONPATH.
    libraries = [path for path in sys.path if path.endswith("site-packages")] or [sysconfig.get_path("purelib")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *libraries])}
    environment.pop("BENCH_DB", None)

    def bench(*arguments):
        command = [sys.executable, "-S", "-m", "benchhouse", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stdout

    bench("load", ROOT / "examples/logs/shark")
    assert "x faster" in bench("report", "shark")
