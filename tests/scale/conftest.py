import pytest

from scale_support import fill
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
