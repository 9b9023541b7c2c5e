"""The lengths that name a serving workload, where its arguments are not saved: from a file's name, or token totals.

Prompts are drawn from a seed, so reruns have one input total and it can be told finely. The output total is an
outcome, which the length asked for only caps, so it is told coarsely unless every reply reached that cap.
"""

import re
from bisect import bisect_left

_LENGTHS_IN_NAME = re.compile(
    r"(?<![a-z])(?:isl|in(?:put)?(?:[-_]?len(?:gth)?)?)[-_=]?([1-9]\d{0,6})[-_,/]?"
    r"(?:osl|out(?:put)?(?:[-_]?len(?:gth)?)?)[-_=]?([1-9]\d{0,6})(?![\dk])"
)
# The lengths that people ask for: 128, 150, 200, 256, 300, 400, 500, 512, 600, 800, 1000, 1024 and so on.
_USUAL_LENGTHS = sorted(
    {1 << power for power in range(24)}
    | {step * 10**power for step in (10, 15, 20, 30, 40, 50, 60, 80) for power in range(6)}
)


def named_lengths(names: str) -> dict[str, str]:
    """From `in1024_out256` or `isl-1024-osl-256`. One alone, as in `output_2.json`, may only number the file."""
    found = _LENGTHS_IN_NAME.findall(names)
    return {"input_len": found[-1][0], "output_len": found[-1][1]} if found else {}


def input_length(total: int, requests: int) -> str:
    """The length of every prompt, or else their mean to five binary digits, which a few lost requests seldom move."""
    if not total % requests:
        length = total // requests
        # Some vLLM versions leave out the start token, and count 1023 for a length of 1024.
        return str(length + (length > 8 and (length % 4 == 3 or length % 10 == 9)))
    mean = total / requests
    # Random prompts are cut to the length asked for, and some tokenise to a little less.
    if (usual := _usual_length(mean - 0.1)) <= mean * 1.0025:
        return str(usual)
    step = 1 << max(int(mean).bit_length() - 5, 0)
    return str(_asked_length(total, requests) or f"~{round(mean / step) * step}")


def output_length(total: int, requests: int) -> str:
    """The length of every reply, or else the usual length that covers their mean. A recount can add 1% to it."""
    return str(_asked_length(total, requests) or _usual_length(total / requests / 1.01))


def _asked_length(total: int, requests: int) -> int | None:
    """The length of all requests, give or take a token in fifty. A mean can be whole by chance, but seldom round."""
    length = round(total / requests)
    is_round = length < 16 or not (length % 5 and length % 8)
    return length if is_round and abs(total - length * requests) <= requests // 50 else None


def _usual_length(least: float) -> int:
    return _USUAL_LENGTHS[bisect_left(_USUAL_LENGTHS, least, hi=len(_USUAL_LENGTHS) - 1)]
