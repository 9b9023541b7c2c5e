"""Which settings of a serving benchmark name its series, and which only label its run.

Console and JSON output must agree, so the params are what both hold. vLLM's and FastDeploy's JSON names neither
dataset nor lengths: there the token totals, which both print, stand for the workload.
"""

import re
from collections.abc import Mapping
from typing import Any

from benchhouse.inputs.times import time_in_path

from .serving_lengths import input_length, named_lengths, output_length

Options = dict[str, Any]
"""A benchmark's arguments under argparse's names. `extras` holds users' metadata and the server's settings."""

FASTDEPLOY, SGLANG, VLLM = "fastdeploy", "sglang", "vllm"

_TOTALS = ("total_input_tokens", "total_output_tokens", "completed")
_SHAREGPT = ("sharegpt", "ebchat")
_IN_NAME = re.compile(r"(?<![a-z])(?:([tdpe]p)[-_=]?(\d{1,3})(?!\d)|(?<!no[-_])(?<!non[-_])(eager|compiled?)(?![a-z]))")
_SYNONYMS = {
    "tensor_parallel_size": "tp", "tp_size": "tp", "data_parallel_size": "dp", "dp_size": "dp",
    "pipeline_parallel_size": "pp", "pp_size": "pp", "ep_size": "ep", "enforce_eager": "eager",
    "disable_cuda_graph": "eager", "enable_torch_compile": "compiled", "compile": "compiled",
}  # fmt: skip
_PRIVATE = re.compile(
    r"(?i)prompt$|(?<!con)text|message|error|header|cookie"
    r"|(?<![a-z])(?:url|host|ip|args|cmd|env)(?:s|name|line|addr\w*|iron\w*|vars)?(?![a-z])"
)
_PLAIN = re.compile(r"(?i)\d{1,9}(?:\.\d+)?k?|true|false")
_AMOUNT = re.compile(r"(?i)^(?:num|max|min)[-_]|[-_](?:size|count|len|length)$")
_DESCRIPTIVE = re.compile(
    r"(?i)(?<![a-z])(?:ver(?:sion)?|commit|sha|hash|branch|time|timestamp|date|u?u?id|run|build|job|trial|iteration|"
    r"repeat|seed|image|author|user|about|notes?|remarks?|comments?|description|hardware|hw|device|driver|machine|node|pod|"
    r"dir|path|file(?:name)?|[gc]pu(?:_type|_name|_model)?$)(?![a-z])"
)
_LONGEST_VALUE = 100


def is_random(options: Options) -> bool:
    return str(options.get("dataset_name")).startswith("random")


def load_params(options: Options) -> dict[str, object]:
    """How hard the server was driven. No limit is the default, and is left out."""
    rate = positive(options.get("request_rate"))
    burstiness = positive(options.get("burstiness"))
    return {
        "max_concurrency": positive(options.get("max_concurrency")),
        "num_prompts": positive(options.get("num_prompts")),
        "request_rate": rate,
        "burstiness": burstiness if rate and burstiness != 1 else None,
    }


def stated_workload(options: Options) -> dict[str, object]:
    dataset = options.get("dataset_name")
    if not is_random(options):
        return {"dataset": "sharegpt" if str(dataset).lower() in _SHAREGPT else dataset}
    return {
        "dataset": dataset,
        "input_len": positive(options.get("input_len") or options.get("random_input_len")),
        "output_len": positive(options.get("output_len") or options.get("random_output_len")),
        "range_ratio": positive(options.get("random_range_ratio")),
    }


def workload_params(tool: str, options: Options, numbers: Mapping[str, float], names: str) -> dict[str, object]:
    stated = stated_workload(options)
    if tool != VLLM and stated.get("input_len"):
        return stated
    is_told_by_lengths = tool != SGLANG and stated["dataset"] in ("sharegpt", "random" if tool == VLLM else None)
    tokens_in, tokens_out, requests = (int(positive(numbers.get(key)) or 0) for key in _TOTALS)
    return {
        "dataset": None if is_told_by_lengths else stated["dataset"],
        "input_len": input_length(tokens_in, requests) if tokens_in and requests else stated.get("input_len"),
        "output_len": output_length(tokens_out, requests) if tokens_out and requests else stated.get("output_len"),
        "prefix_len": positive(options.get("random_prefix_len")) if is_random(options) else None,
        **named_lengths(names),
    }


def names_of(*paths: object) -> str:
    """The names of these files and their folders, where people note what a result file leaves out."""
    return " ".join("/".join(str(path).rsplit("/", 2)[-2:]) for path in paths if path).lower()


def named_settings(names: str) -> Options:
    """The server's layout and mode, which a client cannot see and which people write as `tp4` or `eager` in names."""
    return {size or _SYNONYMS.get(mode, mode): count or True for size, count, mode in _IN_NAME.findall(names)}


def split_extras(extras: Options) -> tuple[dict[str, object], dict[str, object]]:
    """Params and labels. A switch that is off is no param, so that saying so and saying nothing agree."""
    params: dict[str, object] = {}
    labels: dict[str, object] = {}
    for name, value in extras.items():
        name, text = _SYNONYMS.get(name.replace("-", "_"), name), str(value)
        is_plain = _PLAIN.fullmatch(text)
        if len(text) > _LONGEST_VALUE or (not is_plain and _PRIVATE.search(name)):
            continue
        if not (is_plain and _AMOUNT.search(name)) and (_DESCRIPTIVE.search(name) or time_in_path(text)):
            labels[name] = value
        elif text.lower() in ("false", "none") or (text == "1" and name in ("tp", "dp", "pp", "ep")):
            params.pop(name, None)
        else:
            params[name] = True if text.lower() == "true" else value
    return params, labels


def positive(value: Any) -> float | None:
    """A setting as a number; None for `inf`, `None`, `not set` and 0."""
    try:
        return found if value and 0 < (found := float(value)) < 1e15 else None
    except (TypeError, ValueError, OverflowError):
        return None
