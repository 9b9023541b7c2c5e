"""Times as files, paths and users write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo
from functools import lru_cache

from ..errors import ReadError

_PATH_TIME = re.compile(
    r"""(?<![0-9A-Fa-f]) (20\d\d) ([-_.]?) (0[1-9]|1[0-2]) \2 (0[1-9]|[12]\d|3[01])
    (?: [T_\ -]{1,2} ([01]\d|2[0-3])
        (?: ([-:_.]) ([0-5]\d) (?: \6 ([0-5]\d) )?
          | ([0-5]\d) (?: ([0-5]\d) | (?=Z|\.|$) ) )  # Four bare digits in mid-name are more often a size.
    )? (?![0-9A-Fa-f])""",
    re.VERBOSE,
)
_YEAR_FIRST = re.compile(r"\s*\d{4}")
_NUMERIC_DATE = re.compile(r"\s*(\d\d?)([./-])(\d\d?)\2\d\d")
_EPOCH = re.compile(r"(1\d{9})(?:\.(\d*)|(\d{3}|\d{6}|\d{9}))?")
_UNLIKE_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


def parse_time(text: str, line: int | None = None, *, day_first: bool | None = None) -> datetime:
    """A date with or without a time. One like 01/02/2024 is refused unless `day_first` settles it."""
    if epoch := _EPOCH.fullmatch(text):  # Seconds, or finer units, since 1970.
        return datetime.fromtimestamp(float(f"{epoch[1]}.{epoch[2] or epoch[3] or 0}"), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    from dateutil import parser

    if day_first is None:
        day_first = is_day_first([text])
    orders = [False] if _YEAR_FIRST.match(text) else [False, True] if day_first is None else [day_first]
    try:
        # Two defaults expose a missing year, month or day, which the parser would silently fill in.
        times = [parser.parse(text, default=day, dayfirst=order) for order in orders for day in _UNLIKE_DEFAULTS]
    except (ValueError, ArithmeticError):
        raise ReadError(f"{text[:40]!r} is not a date", line) from None
    if times[0] != times[1]:
        raise ReadError(f"{text[:40]!r} is not a whole date", line)
    if times[0] != times[-1]:
        raise ReadError(f"{text!r} could be day first or month first; write it as YYYY-MM-DD", line)
    return times[0]


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the dates like 01/02/2024 among these texts start with the day, if any of them shows it."""
    dates = list(filter(None, map(_NUMERIC_DATE.match, texts)))
    if any(int(date[1]) > 12 or date[2] == "." for date in dates):
        return True
    return False if any(int(date[3]) > 12 for date in dates) else None


def time_in_path(path: str) -> datetime | None:
    """The date in a file's name, else in the nearest folder that has one."""
    return next(filter(None, map(_time_in_name, reversed(path.split("/")))), None)


@lru_cache(maxsize=1024)
def _time_in_name(name: str) -> datetime | None:
    for match in reversed(list(_PATH_TIME.finditer(name))):
        clock = (match[5], match[7] or match[9], match[8] or match[10])
        year, month, day, hour, minute, second = (int(part or 0) for part in (*match.group(1, 3, 4), *clock))
        try:
            return datetime(year, month, day, hour, minute, second)
        except ValueError:
            continue
    return None


def without_dates(name: str) -> str:
    """A name less its dates, so that the files of different days can name the same subject."""
    return "/".join(filter(None, (_PATH_TIME.sub("", part).strip("-_. ") for part in name.split("/"))))


def in_utc(time: datetime, zone: tzinfo) -> datetime:
    """The zoneless UTC time that the warehouse stores. `zone` applies if `time` has none."""
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def given_in_utc(when: date | str, zone: tzinfo) -> datetime:
    """The same for what a user gives: text, a date or a time."""
    return in_utc(when if isinstance(when, datetime) else parse_time(str(when)), zone)


def now() -> datetime:
    return in_utc(datetime.now(UTC), UTC)
