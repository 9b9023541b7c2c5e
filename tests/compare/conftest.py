import pytest

import benchhouse


@pytest.fixture
def table(house):
    """Writes a plain table. Each benchmark has a value or a list of repeats, in seconds unless the header says."""

    def write(name, values, day=None, header="benchmark,unit", rest=",s"):
        rows = [
            f"{benchmark}{rest},{value}\n"
            for benchmark, repeats in values.items()
            for value in (repeats if isinstance(repeats, list) else [repeats])
        ]
        return house.write(name, f"{header},value\n" + "".join(rows), mtime=day and 1.7e9 + 86400 * day)

    return write


@pytest.fixture
def verdicts():
    def compare(*sides, **options):
        return {row["benchmark"]: row["verdict"] for row in benchhouse.compare(*sides, **options).rows.to_pylist()}

    return compare
