"""One llama-bench result in each of its forms, constructed after the printers in its source."""

import csv
import io
import json

COMMON = {
    "build_commit": "0a1b2c3d", "build_number": 5000, "cpu_info": "Some CPU", "gpu_info": "Some GPU",
    "backends": "CUDA",
    "model_filename": "m/tiny.gguf", "model_type": "llama 1B Q4_0", "model_size": 2**31, "model_n_params": 10**9,
    "n_batch": 2048, "n_ubatch": 512, "n_threads": 8, "type_k": "f16", "n_gpu_layers": 99, "flash_attn": True,
    "tensor_split": "0.00", "use_mmap": True,
}  # fmt: skip
TESTS = [
    {"n_prompt": 512, "n_gen": 0, "n_depth": 0, "avg_ns": 256000000, "avg_ts": 2000.004, "stddev_ts": 10.0},
    {"n_prompt": 0, "n_gen": 128, "n_depth": 512, "avg_ns": 1280000000, "avg_ts": 100.0, "stddev_ts": 0.5},
]
ENTRIES = [{**COMMON, **each, "test_time": "2025-03-01T10:00:00Z"} for each in TESTS]
REPEATED = [{**each, "samples_ts": [each["avg_ts"] - 1, each["avg_ts"], each["avg_ts"] + 1]} for each in ENTRIES]
MARKDOWN = """\
  Device 0: Some GPU, compute capability 8.6, VMM: yes
| model         |     size | params | backend | ngl | fa |         test |             t/s |
| ------------- | -------: | -----: | ------- | --: | -: | -----------: | --------------: |
| llama 1B Q4_0 | 2.00 GiB | 1.00 B | CUDA    |  99 |  1 |       pp 512 | 2000.00 ± 10.00 |
| llama 1B Q4_0 | 2.00 GiB | 1.00 B | CUDA    |  99 |  1 | tg128 @ d512 |   100.00 ± 0.50 |

build: 0a1b2c3d (5000)
"""


def as_csv(entries):
    out = io.StringIO()
    writer = csv.DictWriter(out, entries[0], quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({key: int(value) if value is True else value for key, value in each.items()} for each in entries)
    return out.getvalue()


FORMS = {
    "md": MARKDOWN,
    "csv": as_csv(ENTRIES),
    "json": json.dumps(REPEATED, indent=2),
    "jsonl": "".join(f"ggml_cuda_init: found 1 CUDA devices\n{json.dumps(each)}\n" for each in REPEATED),
}
