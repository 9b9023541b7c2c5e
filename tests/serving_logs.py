"""Serving logs for tests, written by the example generator."""

import json
import random
import runpy
from types import SimpleNamespace

from support import ROOT

WRITER = SimpleNamespace(**runpy.run_path(str(ROOT / "examples" / "generators" / "llm_serving.py")))
SERVER = WRITER.Server(step_ms=15, sequence_ms=0.1, prompt_token_ms=0.09, batch=64)


def measured(seed=0, concurrency=4, input_len=1024, output_len=128, **figures):
    return WRITER.measure(random.Random(seed), SERVER, concurrency, 3 * concurrency, input_len, output_len) | figures


def console(result, concurrency=4, input_len=1024, output_len=128, fastdeploy=False, model="m"):
    return WRITER.client_log(model, concurrency, input_len, output_len, result, fastdeploy)


def saved(result, concurrency=4, **settings):
    """What vLLM's --save-result writes."""
    head = {"date": "20250301-120000", "backend": "openai-chat", "model_id": "m", "num_prompts": result["completed"]}
    return json.dumps(head | {"request_rate": "inf", "max_concurrency": concurrency} | settings | result)
