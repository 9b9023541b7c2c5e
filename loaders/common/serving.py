"""Records one serving result, whether it was printed or saved as JSON."""

import posixpath
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress
from zoneinfo import ZoneInfo

from benchhouse.inputs.subjects import subject_of
from benchhouse.records import Case, Field, Run, field

from . import serving_settings as settings
from .serving_metrics import field_of
from .serving_settings import FASTDEPLOY, SGLANG, Options

# Tools print 0.00 for what they could not time: a reply in one piece has no time between tokens.
_TIMED = ("ttft_ms", "tpot_ms", "itl_ms", "e2el_ms", "s_decode")
_PRINTS_AS_ZERO = 0.005
_PRINTED_UNLESS_ZERO = ("total_input_vision_tokens", "rtfx")
_TOTALS = ("completed", "duration", "total_input_tokens", "total_output_tokens", "output_throughput")
_SIGNATURE = (*_TOTALS, *(f"{each}_{stem}" for stem in _TIMED[:4] for each in ("mean", "median", "p99")))
# These are all that every version of SGLang both prints and saves.
_SGLANG_SIGNATURE = (*_TOTALS, "mean_e2el_ms", "median_e2el_ms", "median_ttft_ms", "median_itl_ms")


def open_case(run: Run, path: str, tool: str, options: Options, numbers: Mapping[str, float]) -> Case:
    """Label the run, and give the case that its settings name."""
    names = settings.names_of(path, options.get("result_filename"), options.get("output_file"))
    extras, labels = settings.split_extras(settings.named_settings(names) | options.get("extras", {}))
    params = settings.load_params(options) | settings.workload_params(tool, options, numbers, names)
    params |= options.get("workload", {})
    run.labels = labels | {
        key: value for key, value in settings.stated_workload(options).items() if value != params.get(key)
    }
    run.commit = next((str(labels[key]) for key in ("commit", "git_commit", "commit_sha") if key in labels), None)
    model = str(options.get("model") or "")
    if tool == FASTDEPLOY:
        run.zone, model = fastdeploy_zone(), model.rstrip("/").rpartition("/")[2]
    else:
        params["backend"] = options.get("endpoint_type") or options.get("backend")
    if tool == SGLANG:  # Its JSON omits the number of prompts, which sets the load only if nothing else does.
        is_burst = not (params["max_concurrency"] or params["request_rate"])
        params["num_prompts"] = (numbers.get("completed") or None) if is_burst else None
    params |= {
        "tool": tool,
        "label": options.get("label") or options.get("tag"),
        "ramp_up": options.get("ramp_up_strategy"),
        "source": None if model else subject_of(path),
    }
    return run.case(model or tool, **(extras | {key: value for key, value in params.items() if value is not None}))


def fastdeploy_zone() -> ZoneInfo:
    """The zone that FastDeploy's shell scripts set for the times in their file names."""
    return ZoneInfo("Asia/Shanghai")


def profile_handle(client_log: str) -> str:
    """The name by which a FastDeploy profile log finds the run of the client log with this file name."""
    return f"{FASTDEPLOY}:{posixpath.splitext(client_log)[0]}"


def execution_key(tool: str, numbers: Mapping[str, float]) -> tuple[object, ...]:
    """The main figures at the console's precision, on which two real executions never agree."""
    keys = _SGLANG_SIGNATURE if tool == SGLANG else _SIGNATURE
    return (tool, *(round(numbers[key], 2) + 0.0 if key in numbers else None for key in keys))


def record(case: Case, numbers: Mapping[str, float], lines: Iterable[int], line: int, asked: object = None) -> bool:
    """Store the numbers, each from its line, and say whether the run succeeded. `asked` is the requests sent."""
    completed = numbers.get("completed")
    if completed == 0:
        case.failed("no request succeeded", line)
        return False
    if numbers.get("total_output_tokens") == 0 and not numbers.get("mean_ttft_ms"):
        case.failed("no request generated a token", line)
        return False
    fields, untimed = _fields(tuple(numbers), '"num_prompts":' in case.params).copy(), []
    for index, key in [(index, key) for index, (key, value) in enumerate(numbers.items()) if value < _PRINTS_AS_ZERO]:
        is_timed = key.endswith(_TIMED) and not key.startswith("std_")
        if (what := fields[index]) and (is_timed or what.metric in _PRINTED_UNLESS_ZERO):
            fields[index] = None
            untimed += [f"{what.metric} {what.statistic}".removesuffix(" value")] if is_timed else []
    case.add_all(list(filter(None, fields)), list(compress(numbers.values(), fields)), list(compress(lines, fields)))
    if untimed:
        case.warn(f"printed as zero, so not measured and not stored: {', '.join(untimed)}", line, "unmeasured")
    if numbers.get("failed") or (completed and completed < (settings.positive(asked) or 0)):
        case.warn("not every request is counted: the figures cover the successful ones", line, "failed_requests")
    return True


@lru_cache(maxsize=256)
def _fields(keys: tuple[str, ...], is_count_fixed: bool) -> list[Field | None]:
    """Each key's field. A P50 beside a median is the same number. Of a fixed count, fewer completed is worse."""
    fields = {key: None if key.startswith("p50_") and f"median{key[3:]}" in keys else field_of(key) for key in keys}
    if is_count_fixed and (count := fields.get("completed")):
        fields["completed"] = field(count.metric, count.raw_unit, better="higher")
    return list(fields.values())
