"""What the user says about the files of one load."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ..storable import as_json


@dataclass(frozen=True)
class Given:
    loader: str | None = None
    run: str | None = None
    commit: str | None = None
    branch: str | None = None
    time: str | None = None
    """ISO 8601, in UTC."""
    labels: dict[str, str] = field(default_factory=dict)

    def over(self, earlier: Given) -> Given:
        """These options, and the earlier ones where none is given. An empty value clears one."""
        given = {name: value for name in self.__dataclass_fields__ if (value := getattr(self, name)) is not None}
        given["labels"] = earlier.labels | self.labels
        return replace(earlier, **given)

    @cached_property
    def occasion(self) -> tuple[str | None, ...] | None:
        """The options that can tell two executions with the same output apart, if any was given."""
        parts = self.run or None, self.commit or None, self.time
        return parts if any(parts) else None

    @property
    def machine(self) -> str | None:
        return machine_of(self.labels)

    def contradicts(self, earlier: Given) -> bool:
        """Whether a branch or a label that both give is not the same."""
        now, before = ({"--branch": each.branch, **Given.from_json(each.json).labels} for each in (self, earlier))
        return any(now[key] and before[key] and now[key] != before[key] for key in now.keys() & before.keys())

    @cached_property
    def json(self) -> str:
        options = {name: getattr(self, name) for name in self.__dataclass_fields__}
        options["labels"] = json.loads(as_json(self.labels))
        return json.dumps({name: value for name, value in options.items() if value}, sort_keys=True)

    @staticmethod
    @lru_cache(maxsize=256)
    def from_json(text: str) -> Given:
        return Given(**json.loads(text))


def machine_of(labels: Mapping[str, object]) -> str | None:
    """The `machine` label, which defaults to the GPU, else the CPU."""
    machine = labels.get("machine") or labels.get("gpu") or labels.get("cpu")
    return str(machine) if machine else None
