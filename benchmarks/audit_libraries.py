"""Audit two public libraries through the targets in the manual. It downloads them, with uv."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Measurement

ROOT = Path(__file__).parents[1]
REQUIREMENTS = {
    "opendp": ["opendp==0.16.0"],
    "diffprivlib": ["diffprivlib==0.6.6", "scikit-learn==1.6.*"],
}


def audit(library: str, folder: Path) -> dict:
    """Each library gets an environment of its own, as their requirements clash with ours."""
    page, file = (ROOT / "docs" / "auditing.md").read_text("utf-8"), f"{library}_target.py"
    (source,) = re.findall(rf"```text\n(# {file}\n.*?)```", page, re.DOTALL)
    (folder / file).write_text(source, "utf-8")
    packages = [f"--with-editable={ROOT}", *(f"--with={one}" for one in REQUIREMENTS[library])]
    uv = ["uv", "run", "--quiet", "--isolated", "--no-project", f"--python={sys.executable}"]
    line = f"adaproof audit mechanism {file}:laplace --epsilon 1 --floats --json".split()
    done = subprocess.run([*uv, *packages, *line], cwd=folder, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def measurements() -> Iterator[Measurement]:
    for library in REQUIREMENTS:
        with TemporaryDirectory() as folder:
            report = audit(library, Path(folder))
        for level in ("values", "floats"):
            bound = report[f"{level}_lower_bound"]
            yield Measurement(f"{library}, {level}", bound, "", baseline=report["verdict"])
