"""What a path says about the thing that was measured, once what differs between executions is left out.

A number stays unless a word or its length shows that it counts executions: `resnet-50` and `batch_128` are subjects.
"""

import posixpath
import re
from functools import lru_cache

from .entry import without_archive_suffix
from .times import without_dates

_COUNTED = "artifacts?|builds?|runs?|jobs?|pipelines?|attempt|trial|nightly|ci|pr|pytest"
_PACKED = "results?|logs?|outputs?|reports?|perf|bench(?:marks?)?"
_NUMBER = r"[-_ #]{0,2}\d+(?![a-z\d.]|[-_]\d)"
_SERIAL = re.compile(rf"(?i)(?<![a-z\d])({_COUNTED})(?:{_NUMBER}|/\d+(?=/))")
# An archive is what one job left behind, so here plainer words count too.
_ARCHIVE_SERIAL = re.compile(rf"(?i)(?:^|(?<![a-z\d])({_PACKED})){_NUMBER}$")
_ID = re.compile(
    r"""(?<![^-_./ ]) (?:
        [\da-f]{8} (?:-[\da-f]{4}){3} -[\da-f]{12}
        | (?=\d*[a-f]) (?=[a-f]*\d) (?!\d+b\d+(?![\da-f])|(?:[a-f]\d+){1,2}(?![\da-f])) [\da-f]{7,64}  # Not a100b64.
        | \d{9,}  # A CI job's id or a Unix time, unless it is a size.
        | \(\d{1,3}\)  # A second download.
    ) (?![^-_./ ]) [-_ ]?""",
    re.VERBOSE,
)
_TEMPORARY = re.compile(r"(?<![\w.-])tmp\.[A-Za-z\d]{8,10}\b|(?:(?<=[/\\]tmp[/\\])|(?<=/T/)|(?<=Temp\\))tmp\w{8}\b")


@lru_cache(maxsize=1024)
def subject_of(path: str) -> str:
    """The `source` param of results whose file does not say what was measured."""
    return lasting_part(posixpath.splitext(path)[0]) or path


def lasting_part(path: str) -> str:
    """A path less its dates, build numbers, hashes, temporary names and archive suffixes."""
    names = "/".join(map(_folder_of_archive, without_temporary_names(path).split("/")))
    names = _ID.sub(_size_or_nothing, without_dates(names))
    return "/".join(filter(None, (name.strip("-_. ") for name in _SERIAL.sub(r"\1", names).split("/"))))


def without_temporary_names(text: str) -> str:
    """Text in which each name that `mktemp` or Python's `tempfile` made up is `tmp`."""
    return _TEMPORARY.sub("tmp", text) if "tmp" in text else text


def _folder_of_archive(name: str) -> str:
    folder = without_archive_suffix(name)
    return name if folder == name else _ARCHIVE_SERIAL.sub(r"\1", without_dates(folder))


def _size_or_nothing(found: re.Match[str]) -> str:
    digits = found[0].rstrip("-_ ")
    is_size = digits.isdecimal() and (digits.endswith("00000") or int(digits).bit_count() == 1)
    return found[0] if is_size else ""
