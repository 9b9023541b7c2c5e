"""The settings of a llama-bench test, as params that are the same in each of its output formats.

Markdown has a column only for a setting that varies or is not the default, under a short name. CSV and JSON have
them all. So params take the short names and leave defaults out.
"""

import re
from collections.abc import Mapping, Sequence

# Each setting's short name, and the defaults that it has had.
_SETTINGS = {
    "n_gpu_layers": ("ngl", "99", "-1"),
    "n_threads": ("threads",),
    "n_batch": ("n_batch", "2048"),
    "n_ubatch": ("n_ubatch", "512"),
    "cpu_mask": ("cpu_mask", "0x0"),
    "cpu_strict": ("cpu_strict", "0"),
    "n_cpu_moe": ("n_cpu_moe", "0"),
    "main_gpu": ("main_gpu", "0"),
    "poll": ("poll", "50"),
    "type_k": ("type_k", "f16"),
    "type_v": ("type_v", "f16"),
    "split_mode": ("sm", "layer"),
    "no_kv_offload": ("nkvo", "0"),
    "flash_attn": ("fa", "0", "-1"),
    "devices": ("dev", "auto"),
    "tensor_split": ("ts", "0.00", "0"),
    "tensor_buft_overrides": ("ot", "none"),
    "defrag_thold": ("defrag_thold", "-1.000000", "-1"),
    "use_mmap": ("mmap", "1"),
    "use_direct_io": ("dio", "0"),
    "load_mode": ("lm", "auto", "mmap"),
    "embeddings": ("embd", "0"),
    "no_op_offload": ("nopo", "0"),
    "no_host": ("noh", "0"),
    "fit_target": ("fitt", "0"),
    "fit_min_ctx": ("fitc", "0"),
    "mul_mat_q": ("mmq", "1"),
}
_DEFAULTS = {name: set(defaults) for name, *defaults in _SETTINGS.values()}
_USUAL_DEFAULTS = {"0", "auto", "none", ""}
_OLD_BACKENDS = ("CUDA", "OpenCL", "Vulkan", "Kompute", "Metal", "SYCL", "GPU BLAS", "BLAS")
_USES_CPU = re.compile("CPU|BLAS|ZenDNN")
_FLAGS = {"true": "1", "false": "0"}

Settings = dict[str, str]


def settings_of(entry: Mapping[str, object]) -> Settings:
    """A CSV row's or JSON object's settings, as Markdown would show them."""
    texts = {key: _spelled(value) for key, value in entry.items() if value is not None}
    keys = list(texts)
    # Settings that are newer than this list stand among the known ones.
    is_in_order = keys[:1] == ["build_commit"] and "n_batch" in keys
    among = keys[keys.index("n_batch") : keys.index("n_prompt")] if is_in_order else []
    chosen = (key for key in keys if key in _SETTINGS or key in among)
    settings = {_SETTINGS.get(key, (key,))[0]: texts[key] for key in chosen}
    flagged = (name for name in _OLD_BACKENDS if texts.get(name.lower().replace(" ", "_")) == "1")
    settings["backend"] = texts.get("backends") or next(flagged, "CPU")
    if texts.get("model_size", "").isdecimal():
        size = int(texts["model_size"])
        settings["size"] = f"{size / 2**20:.2f} MiB" if size < 2**30 else f"{size / 2**30:.2f} GiB"
    prompt, generated, depth = (texts.get(key, "0") for key in ("n_prompt", "n_gen", "n_depth"))
    parts = (f"{kind}{tokens}" for kind, tokens in (("pp", prompt), ("tg", generated)) if tokens != "0")
    settings["test"] = "+".join(parts) + (f" @ d{depth}" if depth != "0" else "")
    return settings


def _spelled(value: object) -> str:
    text = str(value).strip().removesuffix(".0")
    return _FLAGS.get(text.lower(), text)


def params_of(tests: Sequence[Settings]) -> list[Settings]:
    """The params of tests that were run together."""
    values: dict[str, set[str]] = {}
    for test in tests:
        for name, value in test.items():
            values.setdefault(name, set()).add(value)
    # Two values that have each been the default are still two settings.
    omitted = {name: found & _DEFAULTS.get(name, _USUAL_DEFAULTS) for name, found in values.items()}
    chosen = [{name: value for name, value in test.items() if omitted[name] != {value}} for test in tests]
    for params in chosen:
        # Markdown shows threads for a GPU only if they were set, and with every layer offloaded they do little.
        is_offloaded = params.get("ngl", "999") in ("100", "999") and not {"n_cpu_moe", "ot"} & params.keys()
        if is_offloaded and not _USES_CPU.search(params.get("backend", "")) and len(values.get("threads", ())) == 1:
            params.pop("threads", None)
    return chosen
