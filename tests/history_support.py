"""Seeded histories for the tests, written in the plain format."""

import hashlib
import random
from datetime import datetime, timedelta

START = datetime(2024, 1, 1)


def day(index):
    return START + timedelta(days=index)


def sha(index):
    return hashlib.sha1(str(index).encode()).hexdigest()


def levels(*pairs, noise=0.01, seed=0):
    """`levels((100, 20), (110, 5))` is 20 points about 100 and then 5 about 110."""
    rng = random.Random(seed)
    return [level * rng.gauss(1, noise) for level, count in pairs for _ in range(count)]


def table(series, *, first=0, unit="s", commit=sha, order=list):
    """One run a day, each of its own commit. None leaves a series out of that run."""
    rows = [
        f"{name},{value!r},{unit},{day(index).isoformat()},{commit(index) if commit else ''}\n"
        for name, values in series.items()
        for index, value in enumerate(values, first)
        if value is not None
    ]
    return "benchmark,value,unit,time,commit\n" + "".join(order(rows))


def load(house, series, *, name=None, first=0, unit="s", commit=sha, order=list, **options):
    text = table(series, first=first, unit=unit, commit=commit, order=order)
    return house.load(house.write(name or f"{sha(text)[:8]}x.csv", text), **options)


def steps(house, benchmark):
    """The days on which a series starts a new level."""
    rows = house.rows("SELECT started_at FROM change_points WHERE benchmark = ? ORDER BY 1", benchmark)
    return [(started_at - START).days for (started_at,) in rows]
