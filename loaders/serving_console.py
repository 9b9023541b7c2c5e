"""Console output of the serving benchmarks of vLLM, SGLang and FastDeploy.

The result block names no model. That is in the arguments printed before it, which hold until others are printed.
A benchmark that starts and prints no block has failed. Its error can quote a prompt, so only the type is kept.
"""

import re

from benchhouse.inputs.source import Source
from benchhouse.loader import loader

from .common.serving import execution_key, open_case, profile_handle, record
from .common.serving_block import TITLE, Block, blocks
from .common.serving_options import arguments, echoed, fastdeploy_name
from .common.serving_settings import FASTDEPLOY, SGLANG, VLLM, Options, is_random, positive

_STARTS = ("Starting initial single prompt test run", "Starting warmup with ")
_START = re.compile(r"Starting (?:initial single prompt test run|warmup with \d+ sequences)\.\.\.[ \t]*(?:\n|\Z)")
_ERROR = re.compile(r"\n(?:\w+\.)*([A-Z]\w{0,40}(?:Error|Exception|Interrupt))(?::|\n)")
_SERVER_MODE = re.compile(r"enforce_eager'?[=:] ?(True|False)|vllm serve (?:\\\n|.)*")
_FASTDEPLOY_WORDS = ("\nDrop ratio: ", "\nbenchmark_duration: ", "hyperparameter", "\ntest_output: ")
_FEWEST_FIGURES = 7
_FASTDEPLOY_KEYS = ("mean_s_decode", "mean_s_ttft_ms", "mean_s_itl_ms", "mean_s_e2el_ms", "mean_s_input_len")


def _is_client_log(source: Source) -> bool:
    return bool(fastdeploy_name(source.name)) and not source.name.lower().endswith("_profile.log")


# The name settles it, so a sweep's thousands of logs need not be shown to the loaders that look inside.
@loader("serving-console", recognise=_is_client_log, markers=(TITLE, *_STARTS), priority=1)
def read(source: Source) -> None:
    log, position, line = _Log(source), 0, 1
    text = source.text
    for block in blocks(text):
        before = log.skip_failures(text[position : block.start], line, keep_last=True)
        log.add(block, before)
        position, line = block.end, block.line + text.count("\n", block.start, block.end)
    log.skip_failures(text[position:], line, keep_last=False)
    if log.named and not (log.keys or log.has_failed) and text.strip():
        log.read_arguments(text)
        log.fail(text, 1)


class _Log:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.named = fastdeploy_name(source.name) or {}
        self.options: Options = {}
        self.server: Options = {}
        self.is_fresh = self.has_failed = False
        self.keys: set[object] = set()

    def skip_failures(self, text: str, line: int, keep_last: bool) -> str:
        """Read text between blocks, and give the part that belongs to the benchmark whose block follows."""
        self.is_fresh, position = False, 0
        starts = list(_START.finditer(text))
        for index, start in enumerate(starts, 1):
            self.read_arguments(text[position : start.start()])
            if index == len(starts) and keep_last:
                self.is_fresh = True
                return text[position:]
            line += text.count("\n", position, start.end())
            self.fail(text[position : starts[index].start() if index < len(starts) else None], line - 1)
            position = start.end()
        if keep_last:
            self.read_arguments(text)
        return text

    def read_arguments(self, text: str) -> None:
        if found := arguments(text):
            self.options, self.is_fresh = found, True
        if "eager" in text or self.server:
            for mode in _SERVER_MODE.finditer(text):
                self.server = {"eager": True} if mode[1] == "True" or "--enforce-eager" in mode[0] else {}

    def add(self, block: Block, before: str) -> None:
        numbers, printed = block.numbers, echoed(before) | block.settings
        if not (numbers or block.damage or self.is_fresh):
            return
        if not self.options.pop("is_complete", False) and self._contradicts(printed, numbers):
            self.options = {"model": self.options.get("model")}
        tool = self._tool(before, block)
        options = self._merged(printed)
        if "failed" in numbers:
            options.setdefault("num_prompts", numbers.get("completed", 0) + numbers["failed"])
        run = self.source.run()
        case = open_case(run, self.source.path, tool, options, numbers)
        run.key = execution_key(tool, numbers)
        if not (numbers.get("completed") and "duration" in numbers and len(numbers) >= _FEWEST_FIGURES):
            run.key += (self.source.sha256, case.params)  # Too few figures to tell executions apart.
        elif tool == FASTDEPLOY and is_random(options) and not options.get("save_result"):
            run.key += (case.benchmark, case.params)  # There is no JSON to agree with.
        if run.key in self.keys and self.is_fresh:
            run.key += (block.line,)
        if not self.keys:
            run.handle = profile_handle(self.source.name)
        self.keys.add(run.key)
        if self._says_more_than_json(tool, case.params, numbers):
            run.precision = 2
        asked = None if positive(options.get("drop_ratio")) else options.get("num_prompts")
        record(case, numbers, block.lines, block.line, asked)
        for message, line in block.damage:
            run.damaged(message, line, case)
        if not (block.is_closed or block.damage):
            case.warn("the result block has no closing line, so it may be incomplete", block.line, "incomplete")

    def fail(self, text: str, line: int) -> None:
        run = self.source.run()
        case = open_case(run, self.source.path, self._tool(text, None), self._merged(echoed(text)), {})
        error = _ERROR.findall(text)
        case.failed(f"the benchmark printed no result{f' and ended with {error[-1]}' if error else ''}", line)
        run.key = (self.source.sha256, line, case.benchmark, case.params)
        run.handle = profile_handle(self.source.name) if self.named and not self.keys else None
        self.has_failed = True

    def _merged(self, printed: Options) -> Options:
        options = self.options | printed | self.named
        return options | {"extras": self.server | options.get("extras", {})} if self.server else options

    def _contradicts(self, printed: Options, numbers: dict[str, float]) -> bool:
        """Whether arguments from further up, or from a command in a document, cannot be this block's."""
        limits = {positive(each.get("max_concurrency")) for each in (self.options, printed)} - {None}
        return len(limits) > 1 or numbers.get("completed", 0) > (positive(self.options.get("num_prompts")) or 1e15)

    def _tool(self, text: str, block: Block | None) -> str:
        numbers = block.numbers if block else {}
        if self.named or any(key in numbers for key in _FASTDEPLOY_KEYS):
            return FASTDEPLOY
        if "backend" in block.settings if block else "sglang" in text or _STARTS[1] in text:
            return SGLANG
        return FASTDEPLOY if any(word in text for word in _FASTDEPLOY_WORDS) else VLLM

    def _says_more_than_json(self, tool: str, params: str, numbers: dict[str, float]) -> bool:
        """Then this file counts, since losing a setting or a metric is worse than losing the third decimal."""
        if tool == SGLANG:
            return False
        has_stages = tool == FASTDEPLOY and "_cost_time" in "".join(numbers)
        return has_stages or bool(self.server) or '"dataset":' in params or '"prefix_len":' in params
