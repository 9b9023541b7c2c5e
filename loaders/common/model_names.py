"""Names for models that a tool knows only by the path of a file."""

import re
from collections import Counter
from collections.abc import Iterable

from benchhouse.inputs.subjects import without_temporary_names

_SUFFIX = re.compile(r"(?i)\.(?:pb|pbtxt|tflite|lite|onnx|engine|plan|trt|uff|prototxt|xml|blob|pdmodel|gguf|bin)$")
# File and folder names that many models share: the folder above tells them apart.
_SAYS_LITTLE = re.compile(r"(?i)(?:(?:openvino|saved|frozen|inference)_)*(?:model|graph)|\d{1,3}|(?:b?fp?|int)\d+\S*")
_COMMON_FOLDERS = {"", "tmp", "models", "data", "workspace", "onnx"}
_PRECISION = re.compile(r"(?i)(?:(?:fp|bf|int)\d+-?)+")


def model_names(paths: Iterable[str]) -> dict[str, str]:
    """A short name for each path, the same on any machine. Paths that would share one keep their folders."""
    names = {path: model_name(path) for path in paths}
    uses = Counter(names[path] for path in {path.removeprefix("./"): path for path in names}.values())
    return {path: name if uses[name] == 1 else _SUFFIX.sub("", path) for path, name in names.items()}


def model_name(path: str) -> str:
    """`resnet50` for `/data/resnet50.onnx`; but `bert/1/model` and `FP16/resnet50`, where the folder matters."""
    parts = re.split(r"[/\\]", _SUFFIX.sub("", without_temporary_names(path)))
    parts = [part for part in parts if part.strip(".")] or [path]
    start = len(parts) - 1
    while start and _SAYS_LITTLE.fullmatch(parts[start]):
        start -= 1
    if start and _PRECISION.fullmatch(parts[start - 1]):
        start -= 1
    return "/".join(parts[start:])


def is_telling(name: str | None) -> bool:
    """Whether a name sets its model apart from those in other logs. `model` and `tmp/model` do not."""
    return not all(_SAYS_LITTLE.fullmatch(part) or part in _COMMON_FOLDERS for part in (name or "model").split("/"))
