"""FastDeploy's profile log: eight timed phases for each step of the model runner, in files of gigabytes.

Arrow cuts each line into the words before the time, the time, and the token count. The words and the counts take
few distinct values, so Python looks at each of those once and at no line.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT
from benchhouse.records import Case, Field, Run, field

from .common.serving import open_case, profile_handle
from .common.serving_options import arguments, echoed, fastdeploy_name
from .common.serving_settings import FASTDEPLOY, Options

if TYPE_CHECKING:
    import pyarrow as pa

_PHASES = {
    "_prepare_inputs": "prepare_inputs",
    "Model execution": "model",
    "RebuildPadding execution": "rebuild_padding",
    "ComputeLogits execution": "compute_logits",
    "Sampler execution": "sampler",
    "PostProcessHpu execution": "post_process_hpu",
    "PostProcessing execution": "post_processing",
    "StepPaddle execution": "step_paddle",
}
_UNIT = "(ms):"
_MARKERS = (f"_prepare_inputs time{_UNIT} ", f"Model execution time{_UNIT} ")
_PHASE = re.compile(rf"({'|'.join(_PHASES)}) time$")
_PID = re.compile(r"(?<!\S)(\d{1,9}) +\S{1,100}\[line:")
_STEP_LINE = re.compile(rf"(?m)^(.{{0,80}}:\d\d[,.]\d{{3}})?.{{0,200}}?(?:{'|'.join(_PHASES)}) time\(ms\): +\d")
_TOKENS = re.compile(rb"\s*BT=(\d{1,9})\s*")
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_SUFFIX = re.compile(r"(?i)_profile(?=\.\w+$)")
_REPORTED_LINES = 20


def _recognise(source: Source) -> bool:
    return bool(_SUFFIX.search(source.name)) and _MARKERS[1] in source.head


@loader("fastdeploy-profile", recognise=_recognise, markers=_MARKERS)
def read(source: Source) -> None:
    run, case, clock = source.run(), None, 0
    for first, text in source.chunks():
        if case is None:
            if not (step := _STEP_LINE.search(text)):
                continue
            case, clock = _open(source, run), len((step[1] or "").encode())
        if not text.endswith("\n"):
            text = _without_cut_field(text, case, run, source.cut_line)
        _add_steps(run, case, text, first, clock)


def _open(source: Source, run: Run) -> Case:
    client_name = _SUFFIX.sub("", source.name)
    options: Options = fastdeploy_name(source.name) or {}
    if client_name != source.name:
        run.joins = profile_handle(client_name)
        if "max_concurrency" not in options and (client := source.sibling(client_name)):
            options = arguments(client.head) | echoed(client.head) | options
    case = open_case(run, source.path, FASTDEPLOY, options, {})
    run.labels = {}
    return case


def _without_cut_field(text: str, case: Case, run: Run, line: int | None) -> str:
    whole, line_end, last = text.rpartition("\n")
    words, unit, fields = last.partition(_UNIT)
    if "," in fields:
        return f"{whole}{line_end}{words}{unit}{fields.rpartition(',')[0]}"
    if _PHASE.search(words[-40:]):
        run.damaged(MAY_BE_CUT, line, case)
    return whole


def _add_steps(run: Run, case: Case, text: str, first: int, clock: int) -> None:
    """`clock` is the width of a line's level and time of day, which would make every line's words distinct."""
    import pyarrow as pa
    import pyarrow.compute as pc

    rows = pc.split_pattern(pa.array([text.encode()], pa.binary()), "\n").values
    halves = pc.split_pattern(rows, _UNIT, max_splits=1)
    timed = pc.indices_nonzero(pc.equal(halves.value_lengths(), 2)).cast(pa.int32())
    starts = halves.offsets.take(timed)
    words = pc.binary_slice(halves.values, clock, 1 << 30).take(starts).dictionary_encode()
    phases = [_phase(each[-300:]) for each in words.dictionary.to_pylist()]
    rest = pc.split_pattern(halves.values.take(pc.add(starts, pa.scalar(1, pa.int32()))), ",", max_splits=2)
    texts = pc.ascii_trim_whitespace(pc.list_element(rest, 0).view(pa.string()))
    # A line with no second field gives its time again, which reads as no token count.
    second = pc.add(rest.offsets[:-1], pc.greater(rest.value_lengths(), 1).cast(pa.int32()))
    counts = rest.values.take(second).dictionary_encode()
    tokens = [_tokens(each[:40]) for each in counts.dictionary.to_pylist()]
    pairs = pc.add(pc.multiply(words.indices.cast(pa.int64()), len(tokens)), counts.indices)
    lines = pc.add(timed.cast(pa.int64()), first)
    if None in phases:
        known = pa.array([each is not None for each in phases]).take(words.indices)
        texts, pairs, lines = (each.filter(known) for each in (texts, pairs, lines))
    values = _times(run, case, texts, lines)
    encoded = pairs.dictionary_encode()
    distinct = (divmod(pair, len(tokens)) for pair in encoded.dictionary.to_pylist())
    fields = [_field(phases[phase], tokens[count]) for phase, count in distinct]
    run.add_columns([case], None, fields, encoded.indices, values, lines)


def _times(run: Run, case: Case, texts: pa.Array, lines: pa.Array) -> pa.Array:
    import pyarrow as pa
    import pyarrow.compute as pc

    try:
        return texts.cast(pa.float64())
    except pa.ArrowInvalid:
        is_number = pc.match_substring_regex(texts, _NUMBER)
        bad = lines.filter(pc.invert(is_number))
        for line in bad[:_REPORTED_LINES].to_pylist():
            run.damaged("this phase's time is not a number", line, case)
        if len(bad) > _REPORTED_LINES:
            run.damaged(
                f"{len(bad) - _REPORTED_LINES} more times from here are not numbers", bad[_REPORTED_LINES].as_py(), case
            )
        return pc.if_else(is_number, texts, None).cast(pa.float64())


@lru_cache(maxsize=1024)
def _phase(words: bytes) -> tuple[str, str | None] | None:
    text = words.decode(errors="replace")
    phase, pid = _PHASE.search(text), _PID.search(text)
    return (_PHASES[phase[1]], pid[1] if pid else None) if phase else None


@lru_cache(maxsize=65536)
def _tokens(text: bytes) -> int | None:
    return int(count[1]) if (count := _TOKENS.fullmatch(text)) else None


@lru_cache(maxsize=65536)
def _field(phase: tuple[str, str | None], tokens: int | None) -> Field:
    name, pid = phase
    return field(f"{name}_time", "ms", "observation", "value", "lower", pid=pid, tokens=tokens)
