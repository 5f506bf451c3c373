"""Calibrate an oracle in a process of its own, in which a fault can be planted first."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from tests.statistical.faults.every import FAULTS


def parameters(calibration, fault=None, *, epsilon, delta, through_rho=False, **study):
    """What `adaproof.bounds.oracles.<calibration>` gives, with the fault or without one."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        budget = epsilon, delta, through_rho
        return process.submit(_calibrate, calibration, fault, *budget, study).result()


def _calibrate(calibration, fault, epsilon, delta, through_rho, study):
    if fault is not None:
        FAULTS[fault].plant()
    from adaproof.bounds import oracles, privacy

    budget = privacy.DP(epsilon, delta)
    if through_rho:
        budget = privacy.ZCDP(budget.allowed_rho())
    return dict(getattr(oracles, calibration)(privacy=budget, **study).parameters)
