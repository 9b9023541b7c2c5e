import pytest

from site_support import history_csv, step


@pytest.fixture
def nightly(house):
    house.write("logs/nightly.csv", history_csv({"slower": step, "steady": lambda day: 3}))
    house.load("logs")
    return house
