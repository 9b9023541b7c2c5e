"""Names for models that a tool knows only by the path of a file."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable

from benchhouse.inputs.source import Source
from benchhouse.inputs.times import without_dates

_SUFFIX = re.compile(r"(?i)\.(?:pb|pbtxt|tflite|lite|onnx|engine|plan|trt|uff|prototxt|xml|blob|pdmodel|gguf|bin)$")
# File and folder names that many models share: the folder above tells them apart.
_SAYS_LITTLE = re.compile(r"(?i)(?:(?:openvino|saved|frozen|inference)_)*(?:model|graph)|\d{1,3}|(?:b?fp?|int)\d+\S*")
_PRECISION = re.compile(r"(?i)(?:(?:fp|bf|int)\d+-?)+")


def model_names(paths: Iterable[str]) -> dict[str, str]:
    """A short name for each path, the same on any machine. Paths that would share one keep their folders."""
    names = {path: model_name(path) for path in paths}
    uses = Counter(names[path] for path in {path.removeprefix("./"): path for path in names}.values())
    return {path: name if uses[name] == 1 else _SUFFIX.sub("", path) for path, name in names.items()}


def model_name(path: str) -> str:
    """`resnet50` for `/data/resnet50.onnx`; but `bert/1/model` and `FP16/resnet50`, where the folder matters."""
    parts = [part for part in re.split(r"[/\\]", _SUFFIX.sub("", path)) if part.strip(".")] or [path]
    start = len(parts) - 1
    while start and _SAYS_LITTLE.fullmatch(parts[start]):
        start -= 1
    if start and _PRECISION.fullmatch(parts[start - 1]):
        start -= 1
    return "/".join(parts[start:])


def subject_of(source: Source) -> str:
    """The `source` param of results whose file does not say what was measured."""
    return without_dates(posixpath.splitext(source.path)[0]) or source.path
