"""One vocabulary for LLM serving. A printed label leads to its JSON key, and a JSON key to its field."""

import re
from functools import lru_cache

from benchhouse.parsing.statistics import summary
from benchhouse.records import Better, Field, field

# JSON key: metric, unit, direction, and the labels that it is printed under.
_TOTALS: dict[str, tuple[str, str | None, Better, tuple[str, ...]]] = {
    "completed": ("completed_requests", "req", None, ("successful requests",)),
    "failed": ("failed_requests", "req", "lower", ("failed requests",)),
    "duration": ("duration", "s", None, ("benchmark duration (s)",)),
    "total_input_tokens": ("total_input_tokens", "tok", None, ("total input tokens",)),
    "total_input_text_tokens": ("total_input_text_tokens", "tok", None, ("total input text tokens",)),
    "total_input_vision_tokens": ("total_input_vision_tokens", "tok", None, ("total input vision tokens",)),
    "total_output_tokens": ("total_output_tokens", "tok", None, ("total generated tokens",)),
    "total_output_tokens_retokenized": (
        "retokenized_output_tokens", "tok", None, ("total generated tokens (retokenized)",),
    ),
    "request_throughput": ("request_throughput", "req/s", "higher", ("request throughput (req/s)",)),
    "request_goodput": ("request_goodput", "req/s", "higher", ("request goodput (req/s)",)),
    "input_throughput": ("input_throughput", "tok/s", "higher", ("input token throughput (tok/s)",)),
    "output_throughput": ("output_throughput", "tok/s", "higher", ("output token throughput (tok/s)",)),
    "total_token_throughput": (
        "total_throughput", "tok/s", "higher", ("total token throughput (tok/s)", "total throughput (tok/s)"),
    ),
    "max_output_tokens_per_s": ("peak_output_throughput", "tok/s", "higher", ("peak output token throughput (tok/s)",)),
    "max_concurrent_requests": ("peak_concurrency", "req", None, ("peak concurrent requests",)),
    "concurrency": ("mean_concurrency", "req", None, ("concurrency",)),
    "rtfx": ("rtfx", None, "higher", ("rtfx (inverse real-time factor)",)),
    "accept_length": ("acceptance_length", "tok", "higher", ("accept length", "acceptance length")),
    "spec_decode_acceptance_rate": ("acceptance_rate", "%", "higher", ("acceptance rate (%)",)),
    "spec_decode_num_drafts": ("drafts", None, None, ("drafts",)),
    "spec_decode_draft_tokens": ("draft_tokens", "tok", None, ("draft tokens",)),
    "spec_decode_accepted_tokens": ("accepted_tokens", "tok", None, ("accepted tokens",)),
}  # fmt: skip
# The stem of a JSON key, after `mean_` or `p99_`. FastDeploy's `s_` is the server's own clock.
_DISTRIBUTIONS: dict[str, tuple[str, str, Better]] = {
    "s_ttft_ms": ("server_ttft", "ms", "lower"),
    "s_itl_ms": ("server_itl", "ms", "lower"),
    "s_e2el_ms": ("server_e2el", "ms", "lower"),
    "res_ttft_ms": ("response_ttft", "ms", "lower"),
    "s_decode": ("decode_speed", "tok/s", "higher"),
    "input_len": ("cached_tokens", "tok", None),
    "s_input_len": ("input_length", "tok", None),
    "reasoning_len": ("reasoning_length", "tok", None),
    "output_len": ("output_length", "tok", None),
}
_STEMS = {
    "decode": "s_decode",
    "response_ttft_ms": "res_ttft_ms",
    "e2e_latency_ms": "e2el_ms",
    "cached_tokens": "input_len",
    "input_length": "s_input_len",
    "reasoning_lenth": "reasoning_len",
    "reasoning_length": "reasoning_len",
    "output_length": "output_len",
}
_SPELLINGS = {
    "request_goodput:": "request_goodput",
    "total_throughput": "total_token_throughput",
    "spec_decode_acceptance_length": "accept_length",
}
_LABELS = {label: key for key, (*_, labels) in _TOTALS.items() for label in labels}
_STATISTIC = re.compile(r"(mean|median|std|min|max|p\d{1,2}(?:\.\d+)?|p100)[_ ](.+)")
_PLAIN_LABEL = re.compile(r"([a-z][a-z\d_ .-]{0,60}?)(?: \(([\w/%]{1,12})\))?")


@lru_cache(maxsize=4096)
def key_of_json(name: str) -> str | None:
    """The key for a number in a result JSON. Users' metadata sits beside them, so an unknown name has none."""
    name = _SPELLINGS.get(name, name)
    if name in _TOTALS:
        return name
    if match := _STATISTIC.fullmatch(name):
        stem = _STEMS.get(match[2], match[2])
        # `max_output_len` and `max_delay_ms` are settings.
        if (stem in _DISTRIBUTIONS or stem.endswith("_ms")) and (match[1] not in ("min", "max") or stem == "itl_ms"):
            return f"{match[1]}_{stem}"
    return None


def key_of_label(label: str, section: str) -> str | None:
    """The key for a row of the result block, both in lower case. A row that no JSON has is `name:unit`."""
    if label in _LABELS:
        return _LABELS[label]
    if not (plain := _PLAIN_LABEL.fullmatch(label)):
        return None
    name, unit = re.sub("[ -]+", "_", plain[1]), plain[2] or ""
    if section == "input length":  # FastDeploy's replay mode gives this title to its cached tokens.
        name = name.replace("input_length", "cached_tokens")
    return key_of_json(f"{name}_ms" if unit == "ms" else name) or f"{name}:{unit}"


def field_of(key: str) -> Field:
    if key in _TOTALS:
        metric, unit, better, _ = _TOTALS[key]
        return field(metric, unit, better=better)
    if ":" in key:
        metric, unit = key.split(":")
        return field(metric, unit or None)
    statistic, stem = key.split("_", 1)
    metric, unit, better = _DISTRIBUTIONS.get(stem) or (stem.removesuffix("_ms"), "ms", "lower")
    return summary(metric, unit, statistic, better)
