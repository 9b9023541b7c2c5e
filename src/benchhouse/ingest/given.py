"""What the user says about the files of one load."""

from __future__ import annotations

import json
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

    @cached_property
    def json(self) -> str:
        options = {name: getattr(self, name) for name in self.__dataclass_fields__}
        options["labels"] = json.loads(as_json(self.labels))
        return json.dumps({name: value for name, value in options.items() if value}, sort_keys=True)

    @staticmethod
    @lru_cache(maxsize=256)
    def from_json(text: str) -> Given:
        return Given(**json.loads(text))
