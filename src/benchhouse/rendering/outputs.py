"""What is rendered, where it goes and in which format: `--out`, and the `[[reports]]` of bench.toml."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import BenchError
from ..project import Project

_FORMATS = {
    ".txt": "table",
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".parquet": "parquet",
}


@dataclass(frozen=True)
class Output:
    """One report and its file, or with no name the site and its folder."""

    out: Path
    name: str | None = None
    format: str | None = None
    run: str | None = None


def declared_outputs(project: Project) -> list[Output]:
    outputs = []
    for number, entry in enumerate(project.entries("reports", dict.fromkeys(Output.__dataclass_fields__, str)), 1):
        if not entry.get("out"):
            raise BenchError(f"{project.config_path}: [[reports]] number {number} needs out, its file or folder.")
        settings: dict[str, Any] = entry | {"out": in_project(project, entry["out"])}
        outputs.append(Output(**settings))
    return outputs


def format_of(out: Path | None, offered: Collection[str]) -> str:
    """Which of these formats a file's suffix stands for. With no suffix, as for /dev/stdout, it is a table."""
    if not out or not out.suffix:
        return "table"
    known = {suffix: form for suffix, form in _FORMATS.items() if form in offered}
    if out.suffix.lower() not in known:
        raise BenchError(f"{out}: cannot write {out.suffix} here. Use one of {', '.join(known)}, or name the format.")
    return known[out.suffix.lower()]


def in_project(project: Project, path: str) -> Path:
    return project.folder / os.path.expanduser(path)
