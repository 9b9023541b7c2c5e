"""Starting Spark, and saying what went wrong in it."""

from __future__ import annotations

import atexit
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from ..errors import BenchError

Session = Any

_QUIET = {"spark.app.name": "benchhouse", "spark.log.level": "OFF", "spark.ui.showConsoleProgress": "false"}
# With nothing to reach on other machines, nothing listens for them.
_ONE_MACHINE = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}


def lacking() -> str | None:
    """What to install, if anything."""
    home = os.environ.get("JAVA_HOME")
    needs = {
        "pyspark (pip install 'benchhouse[spark]')": find_spec("pyspark"),
        "Java 17 or later (on Debian: apt install default-jre-headless)": shutil.which(
            f"{home}/bin/java" if home else "java"
        ),
    }
    return " and ".join(what for what, found in needs.items() if not found) or None


def require() -> None:
    if what := lacking():
        raise BenchError(f"bench spark needs {what}.")


def start(master: str | None = None, conf: Mapping[str, str] | None = None) -> Session:
    """The running session, or a new one. Without a master it is that of Spark's own settings, else this machine."""
    require()
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        return running
    PySparkLogger.getLogger("SQLQueryContextLogger").addFilter(lambda _: False)  # It prints each error's Java stack.
    settings = {**(conf or {}), **({"spark.master": master} if master else {})}
    if not os.environ.keys() & {"SPARK_HOME", "SPARK_CONF_DIR", "PYSPARK_SUBMIT_ARGS", "PYSPARK_GATEWAY_PORT"}:
        settings.setdefault("spark.master", "local[*]")
    is_local = settings.get("spark.master", "").startswith("local")
    # The executors need a Python that has benchhouse, and Spark's default is the first on their PATH.
    os.environ["PYSPARK_PYTHON"] = settings.get("spark.pyspark.python") or os.environ.get(
        "PYSPARK_PYTHON", sys.executable
    )
    settings = {**_QUIET, **(_ONE_MACHINE if is_local else {}), **settings}
    with explained("Spark did not start"):
        started = SparkSession.builder.config(map=settings).getOrCreate()
    atexit.register(started.stop)  # Or the master replaces each executor that the dying driver drops.
    return started


@contextmanager
def explained(what: str) -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        raise BenchError(f"{what}: {cause(error)}") from None


def cause(error: Exception) -> str:
    """The line that matters, among two languages' stack traces."""
    text = str(error).strip()
    if "No module named 'benchhouse'" in text or "Cannot run program" in text:
        return "the executors have no Python with benchhouse. Install it there, and name it with PYSPARK_PYTHON."
    causes = re.findall(r"^(?:Caused by: |: )?[\w.$]+(?:Error|Exception): (.+)", text, re.MULTILINE)
    line = causes[-1] if causes else text.partition("\n")[0] or type(error).__name__
    return str(line.partition(" SQLSTATE:")[0])
