from pathlib import Path

import pytest

from support import SHARED, House


@pytest.fixture
def shared() -> Path:
    """Real logs and the original scripts. They belong to other people, so they are not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the real sample files in ../shared")
    return SHARED


@pytest.fixture
def house(tmp_path_factory, monkeypatch) -> House:
    """An empty project folder, which is also the working directory."""
    folder = tmp_path_factory.mktemp("project")
    monkeypatch.chdir(folder)
    monkeypatch.delenv("BENCH_DB", raising=False)
    return House(folder)
