"""The `[[reports]]` of bench.toml: what is rendered, and where it goes."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import BenchError
from ..project import Project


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


def in_project(project: Project, path: str) -> Path:
    return project.folder / os.path.expanduser(path)
