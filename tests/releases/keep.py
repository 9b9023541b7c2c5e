"""At a release: packs a small project as this version writes it, for every later version to open.

It holds the example logs, their warehouse with one of each thing that a user can add, and every view's rows.
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import benchhouse

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import ROOT, House, every_view


def fill(house):
    shutil.copytree(ROOT / "examples/logs", house.folder / "logs")
    house.write("logs/hand.csv", "time,benchmark,value,unit\n" + "".join(f"2025-01-02,by_hand,{n},ms\n" for n in "126"))
    house.write("logs/removed.csv", "time,benchmark,value\n2025-01-03,gone,1\n")
    house.write("bench.toml", '[[metrics]]\nbenchmark = "by_hand"\nthreshold = 20\n')
    house.write("sql/slowest_v1.sql", "SELECT max(max) AS seconds FROM results_v1 WHERE benchmark = 'by_hand'\n")
    house.load("logs")
    benchhouse.remove("logs/removed.csv")
    for name in "kept", "withdrawn":
        benchhouse.pin_baseline(name, "logs/go/old.txt")
    benchhouse.remove_baseline("withdrawn")
    benchhouse.acknowledge("parse_json", at="c46f0f5", reason="validates UTF-8")
    benchhouse.mute("by_hand", until="2999-01-01", reason="noisy")
    house.write("rows.json", json.dumps(every_view(house)))


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    archive = Path(__file__).resolve().with_name(f"{benchhouse.__version__}.tar.xz")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        fill(House(folder))
        with tarfile.open(archive, "x:xz") as out:
            out.add(".", filter=anonymous)
