"""A serving benchmark's arguments, from what a log holds before its result and from FastDeploy's file names.

Only the arguments listed here are read, so headers, keys and prompts never are.
"""

import re

from .serving_settings import Options

_WANTED = (
    "backend|endpoint_type|model|dataset_name|num_prompts|max_concurrency|request_rate|burstiness|input_len|output_len|"
    "random_(?:input_len|output_len|prefix_len|range_ratio)|ramp_up_strategy|label|tag|result_filename|output_file|"
    "save_result|drop_ratio|metadata"
)
# `Namespace(...)` holds reprs such as <function ...> and inf, so it is no Python literal.
_ARGUMENT = re.compile(rf""" ({_WANTED})=(?:'([^']*)'|(\[[^\]]*\]|[^,)]*))""")
_FLAG = re.compile(rf"""--({_WANTED.replace("_", "[-_]")})(?![\w-])(?:[= \t]+['"]?(?!--)([^\s'"\\]+))?""")
_SHORTENED = re.compile(r"--(?:(num-prompt)|random-(?:in|out)put)(?=[= ])")  # As SGLang's own manual writes them.
_METADATA_FLAG = re.compile(r"--metadata((?:[ \t]+(?!--)\S+)+)")
_PAIR = re.compile(r"""(?:^|[\[ ])['"]?([\w.-]+)=([^'"]*(?=['"])|\S*)""")
_COMMAND = re.compile(r"bench(?:mark_serving\w*\.py|_serving(?:\.py)?| serve)(?=[\s\\]{1,80}--)(?:\\[ \t]*\n|.)*")
_ECHOED = re.compile(
    r"\n(Traffic request rate|Burstiness factor|Maximum request concurrency|random_(?:\w+put_len|range_ratio)): (\S+)"
)
_ECHOED_KEYS = {
    "Traffic request rate": "request_rate",
    "Burstiness factor": "burstiness",
    "Maximum request concurrency": "max_concurrency",
}
_FASTDEPLOY_NAME = re.compile(
    r"(?i)benchmarkdata_(.+?)_(?:inputlength_(\d+)_outputlength_(\d+)_batchsize_(\d+)_numprompts_(\d+)"
    r"|sharegpt(?:_prompts_(\d+)_concurrency_(\d+))?)(?:_.*)?\.log"
)


def arguments(text: str) -> Options:
    """The last command line in the text, under the `Namespace(...)` that it printed."""
    options: Options = {}
    start, metadata = 0, ""
    if commands := list(_COMMAND.finditer(text)):
        start, command = commands[-1].start(), commands[-1][0].replace("\\\n", " ")
        flags = _FLAG.findall(_SHORTENED.sub(lambda flag: flag[0] + ("s" if flag[1] else "-len"), command))
        options = {name.replace("-", "_"): value or True for name, value in flags if "$" not in value}
        metadata = " ".join(_METADATA_FLAG.findall(command))
    end = len(text)
    while (found := text.rfind("Namespace(", start, end)) >= 0:
        printed = " " + text[found + len("Namespace(") : end].partition("\n")[0]
        if " num_prompts=" in printed:  # A server in the same log prints one too.
            pairs = {name: quoted or bare for name, quoted, bare in _ARGUMENT.findall(printed)}
            options |= {name: value for name, value in pairs.items() if value not in ("", "None", "False")}
            options["is_complete"], metadata = True, pairs.get("metadata", metadata)
            break
        end = found
    if "=" in metadata:
        return with_metadata(options, dict(_PAIR.findall(metadata[:10_000])))
    return options


def with_metadata(options: Options, metadata: Options) -> Options:
    """Add `--metadata` pairs. Those on the workload reach console and JSON alike, so they hold. Others stand in."""
    workload = {name: metadata.pop(name) for name in ("dataset", "input_len", "output_len") if name in metadata}
    repeated = {name: metadata.pop(name) for name in list(metadata) if re.fullmatch(_WANTED, name)}
    return repeated | options | {"extras": metadata, "workload": workload}


def echoed(text: str) -> Options:
    """The settings that the client prints as it starts."""
    options = {_ECHOED_KEYS.get(label, label): value for label, value in _ECHOED.findall("\n" + text)}
    return options | {"dataset_name": "random"} if "random_input_len" in options else options


def fastdeploy_name(name: str) -> Options | None:
    """What the name of a client or profile log says, if FastDeploy's shell scripts chose it."""
    if not (match := _FASTDEPLOY_NAME.fullmatch(name)):
        return None
    model, input_len, output_len, batch, prompts, sharegpt_prompts, concurrency = match.groups()
    options = {
        "model": model,
        "dataset_name": "random" if input_len else "sharegpt",
        "random_input_len": input_len,
        "random_output_len": output_len,
        "max_concurrency": batch or concurrency,
        "num_prompts": prompts or sharegpt_prompts,
    }
    return {key: value for key, value in options.items() if value}
