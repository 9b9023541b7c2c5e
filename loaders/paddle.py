"""The output of Paddle's check_op_benchmark_result.py, inside a CI log.

A title opens a case's block. Failures are listed after all cases and name them by title only. Times are
milliseconds per iteration; the GPU change is a percentage even where it has no percent sign.
"""

import re
from contextlib import suppress

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.times import parse_time
from benchhouse.loader import loader
from benchhouse.parsing.numbers import MAY_BE_CUT

from .common.paddle_job import Block, Job

_FLOAT = r"-?(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|nan|inf)"
_TIMES = re.compile(rf"\s*({_FLOAT})?%?\s*\(develop: ({_FLOAT}) -> PR: ({_FLOAT})\)")
_LINE = re.compile(
    r"""(?P<gpu>GPU\ time\ change:) | (?P<total>Total\ time\ change:) | ---\ OP:\ (?P<title>.{1,300}?)\ ---
    | backward:\ (?P<backward>True|False) | (?P<parameters>parameters:)\s*$ | Accuracy\ diff:\ (?P<diff>.*)
    | Check\ (?:speed|accuracy)\ result\ with\ case\ "(?P<failed>[^"]*)".* | Parse\ (?P<unparsed>\S+)\ fail!
    | (?P<retry>retry\ \d+\ times\ \.\.\.) | (?P<job>run\ function\ check_op_benchmark_result)""",
    re.VERBOSE,
)
_CI_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_DIRECTIONS = {"True": "backward", "False": "forward"}


@loader("paddle-ops", markers=("GPU time change:", "------ OP: ", ' result with case "', "check_op_benchmark_result"))
def read(source: Source) -> None:
    job, block, is_prefixed = Job(source), Block(""), False
    for line, text in source.lines():
        _, prefix, message = text.rpartition("[INFO] ")
        if block.parameters is not None and message[:1] in ("\t", " ") and bool(prefix) == is_prefixed:
            block.parameters.append(message.strip())
            continue
        if not (match := _LINE.search(message)):
            continue
        kind = match.lastgroup or ""
        if not job.run.started_at and (time := _CI_TIME.match(text)):
            with suppress(ReadError):
                job.run.started_at = parse_time(time[0])
        if kind == "gpu" or kind == "total":
            if block.total[0] or block.direction or (kind == "gpu" and block.gpu[0]):
                job, block = job.take(block), Block("")
            if times := _TIMES.match(message, match.end()):
                change, develop, pr = times.groups("nan")
                setattr(block, kind, (line, float(change), float(develop), float(pr)))
            else:
                job.run.damaged(f"this line is damaged or cut short: {message[:80]!r}", line)
        elif kind == "backward":
            block.direction = block.direction or _DIRECTIONS[match[kind]]
        elif kind == "parameters":
            block.parameters, is_prefixed = [], bool(prefix)
        elif kind == "diff":
            if line == source.cut_line:
                job.run.damaged(MAY_BE_CUT, line)
            elif re.fullmatch(_FLOAT, match[kind].strip()):
                block.diff = line, float(match[kind])
        else:
            job, block = job.take(block), Block(match["title"] or "")
            if kind == "retry":
                job.retry(is_announced=True)
            elif kind == "job":
                job = job.next_job()
            elif kind == "failed":
                job.fail("speed" if "speed" in match[0][:12] else "accuracy", match[kind], match[0], line)
            elif kind == "unparsed":
                job.fail("unparsed", _title_of(match[kind]), match[0], line)
    job.take(block).finish()


def _title_of(path: str) -> str:
    """The checker's title for a case file, `<op>_<id>-<framework>_<device>_<task>_<direction>[_fp16].txt`."""
    name = path.rpartition("/")[2]
    return f"{name.partition('-')[0]} ({name.rpartition('_')[2].partition('.')[0]})" if "-" in name else name
