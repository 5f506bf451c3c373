"""What `adaproof derive --latex` prints compiles, and stays on the page."""

import re
import shutil
import subprocess

import pytest

from adaproof import derive
from adaproof.bounds import latex, outline
from adaproof.bounds.catalogue import catalogue

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def problems(fragments, folder):
    """LaTeX's errors, and the lines that run more than half an inch into the margin."""
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    text = "\n\n".join([preamble, *fragments, r"\end{document}"])
    (folder / "page.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=batchmode", "-draftmode", "page.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=120)
    log = (folder / "page.log").read_text(encoding="latin-1")
    wide = re.finditer(r"^Overfull \\hbox \((\d+).*", log, re.MULTILINE)
    return re.findall(r"^! .*", log, re.MULTILINE) + [line[0] for line in wide if int(line[1]) > 36]


def test_reports_of_each_kind_compile(tmp_path):
    reports = [
        derive("3.9"),
        derive("3.9", alpha="1e-70", beta="1e-30", k=100),
        derive("3.6", constants={"divisor": 5}),
        derive("4.1", constants={"slope": "5/4"}),
        derive("5.4", alpha=0.1, beta=0.05, k=100, candidates=1000),
        derive("normal-window", c=2, w=1),
    ]
    assert problems([report.latex() for report in reports], tmp_path) == []


def test_every_sentence_of_every_theorem_compiles(tmp_path):
    sentences = set()
    for theorem in catalogue().values():
        sentences |= {theorem.title, theorem.source, outline.statement(theorem)}
        sentences |= {f"{step.text} {step.source}" for step in theorem.proof.steps}
        sentences |= {result.meaning for result in theorem.proof.results.values()}
    assert problems([r"\raggedright", *map(latex.prose, sorted(sentences))], tmp_path) == []


@pytest.mark.parametrize("fault", [latex.prose("ω"), rf"$\frac{{{'x' * 99}}}{{2}}$"])
def test_an_unknown_letter_and_a_wide_formula_are_noticed(fault, tmp_path):
    assert problems([fault], tmp_path)
