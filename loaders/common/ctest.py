"""C++ benchmarks are often run by CTest."""

import re
from collections.abc import Iterator

from benchhouse.inputs.source import Source

_TEST_NUMBER = re.compile(r"\d{1,6}:(?: |$)")


def printed_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line, less the test's number that `ctest --verbose` puts before it."""
    for line, text in source.lines():
        number = _TEST_NUMBER.match(text)
        yield line, text[number.end() :] if number else text
