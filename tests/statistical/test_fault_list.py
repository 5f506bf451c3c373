"""The planted faults still fit the code. `python -m tests.statistical.faults` runs them."""

from pathlib import Path

import numpy as np
import pytest

from adaproof import reference
from tests.statistical.faults.black_box import BOXES
from tests.statistical.faults.every import FAULTS
from tests.statistical.faults.planting import source_of


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_fits_its_module_and_names_a_test(fault):
    compile(fault.applied_to(source_of(fault.module)), fault.module, "exec")
    file, test = fault.test.partition("[")[0].split("::")
    assert f"def {test}(" in (Path(__file__).parent / file).read_text(encoding="utf-8")


def test_every_oracle_has_a_fault():
    files = (Path(reference.__file__).parent / "oracles").glob("[a-z]*.py")
    tested = " ".join(f"{fault.module} {fault.test}" for fault in FAULTS.values())
    assert [f.stem for f in files if f.stem not in tested.replace("-", "_")] == []


@pytest.mark.parametrize("box", BOXES, ids=lambda box: box.fault)
def test_a_black_box_and_its_twin_answer(box):
    for make_oracle in (box.faulty, box.correct):
        assert np.isfinite(make_oracle(np.arange(box.rows) % 2, rng=0)(lambda rows: rows)).all()
