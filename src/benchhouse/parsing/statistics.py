"""One vocabulary for the summaries that tools print."""

from functools import lru_cache

from ..records import Better, Field, field

_SYNONYMS = {
    "avg": "mean",
    "average": "mean",
    "p50": "median",
    "minimum": "min",
    "maximum": "max",
    "std": "stddev",
    "stdev": "stddev",
}
# Service levels are written against these, so they are series of their own, to compare and to track.
_TAILS = {"p90", "p95", "p99"}


@lru_cache(maxsize=4096)
def summary(metric: str, unit: str | None, statistic: str, better: Better = "by unit") -> Field:
    """The field for a tool's own `mean`, `Median`, `std`, `P99` and so on.

    For a metric where lower is better, p90, p95 and p99 become metrics such as `ttft_p99`. A file that prints
    both a median and a p50 should record one of them.
    """
    name = statistic.lower()
    if name[0] == "p" and "." in name:
        name = name.rstrip("0").rstrip(".")
    if name in _TAILS and better in ("lower", "by unit") and not (unit or "").endswith("/s"):
        return field(f"{metric}_{name}", unit, better=better)
    return field(metric, unit, "summary", _SYNONYMS.get(name, name), better)
