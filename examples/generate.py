"""Writes examples/logs/ again. Each module in generators/ has `generate(folder, rng)` and fills one folder."""

import random
import runpy
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent


def main(root: Path) -> None:
    for module in sorted((HERE / "generators").glob("*.py")):
        folder = root / module.stem.replace("_", "-")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        runpy.run_path(str(module))["generate"](folder, random.Random(module.stem))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "logs")
