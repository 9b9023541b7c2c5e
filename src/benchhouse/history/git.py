"""Reading commits from a git repository."""

import os
import re
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import BenchError
from ..project import StrPath

_PARENT = re.compile(r"^parent (\w+)$", re.MULTILINE)
_COMMITTED = re.compile(r"^committer .*> (\d{1,11}) ", re.MULTILINE)
# A partial clone would ask its remote for every unknown hash. A git hook's GIT_DIR would override -C.
_SET, _UNSET = {"GIT_NO_LAZY_FETCH": "1"}, ("GIT_DIR", "GIT_WORK_TREE")


class Commit(NamedTuple):
    parents: tuple[str, ...]
    time_us: int
    subject: str


class Repository:
    def __init__(self, folder: StrPath) -> None:
        self.folder = os.fspath(folder)
        self._git(["rev-parse", "--git-dir"])

    def resolve(self, names: Iterable[str]) -> dict[str, str]:
        """The full hash of each name that is a commit here."""
        asked = [name for name in names if name.isprintable()]
        answers = self._git(["cat-file", "--batch-check=%(objectname)"], (f"{name}^{{commit}}" for name in asked))
        return {name: sha for name, sha in zip(asked, answers.splitlines(), strict=True) if " " not in sha}

    def pinned(self, name: str) -> str:
        """The hash of a name that moves, such as HEAD or a branch. Hashes and tags stay as they are."""
        tag = f"refs/tags/{name}"
        found = self.resolve([name, tag])
        return name if name not in found or tag in found or found[name].startswith(name.lower()) else found[name]

    def ancestry(self, tips: Iterable[str]) -> dict[str, Commit]:
        """These commits and their ancestors. Raw headers name the parents even at the edge of a shallow clone."""
        commits = {}
        for record in filter(None, self._git(["rev-list", "--header", "--stdin"], tips).split("\0")):
            header, _, message = record.partition("\n\n")
            committed = _COMMITTED.search(header)
            time_us = int(committed[1]) * 10**6 if committed else 0
            subject = message.strip().partition("\n")[0]
            commits[header.partition("\n")[0]] = Commit(tuple(_PARENT.findall(header)), time_us, subject)
        return commits

    def _git(self, arguments: list[str], lines: Iterable[str] = ()) -> str:
        try:
            done = subprocess.run(
                ["git", "-C", self.folder, *arguments],
                input="".join(f"{line}\n" for line in lines).encode(),
                capture_output=True,
                env={key: value for key, value in os.environ.items() if key not in _UNSET} | _SET,
            )
        except FileNotFoundError:
            raise BenchError("--git needs the git program, which is not on the PATH.") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise BenchError(f"--git {self.folder}: {cause}. Nothing was loaded.")
        return done.stdout.decode(errors="replace")
