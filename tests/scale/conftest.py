import pytest

from benchhouse.spark import session
from scale_support import SMALL_SPARK, fill
from support import House


@pytest.fixture
def houses(house, tmp_path_factory):
    """Makes further project folders, as on other machines."""
    return lambda: House(tmp_path_factory.mktemp("other"))


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """Not to be changed."""
    house = House(tmp_path_factory.mktemp("full"))
    fill(house)
    return house


@pytest.fixture(scope="session")
def with_spark():
    if what := session.lacking():
        pytest.skip(f"needs {what}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        yield


@pytest.fixture(scope="module")
def spark(with_spark):
    """A session in this process, which the Python API then uses."""
    started = session.start("local[2]", SMALL_SPARK)
    yield started
    started.stop()
