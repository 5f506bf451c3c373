import functools
import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from adaproof.holdout import Holdout, noisy, options

_plan_once = functools.cache(options.plan_noise)


@pytest.fixture(autouse=True)
def reuse_plans(monkeypatch):
    monkeypatch.setattr(options, "plan_noise", _plan_once)


@pytest.fixture
def seeded(monkeypatch):
    """A holdout takes no seed, on purpose, so tests replace its two sources of randomness."""
    rng = np.random.default_rng(2015)
    monkeypatch.setattr(noisy, "_fresh_noise", lambda: rng)
    monkeypatch.setattr(options, "secrets", SimpleNamespace(randbits=lambda bits: 7))


@pytest.fixture
def noiseless(monkeypatch, seeded):
    """Show the exact value that the oracle is given."""
    monkeypatch.setattr(noisy, "noisy_means", lambda plan, queries, _: list(map(np.mean, queries)))


@pytest.fixture
def ledger(tmp_path):
    return tmp_path / "test.ledger"


@pytest.fixture
def new_holdout(tmp_path):
    numbers = itertools.count()

    def new_holdout(X, y, queries=20, **others):
        return Holdout(X, y, queries=queries, ledger=tmp_path / f"{next(numbers)}.ledger", **others)

    return new_holdout


@pytest.fixture
def data():
    """4,000 rows, in which the first feature shifts by 1 with the label."""
    rng = np.random.default_rng(0)
    y = (rng.random(4000) < 0.3).astype(int)
    X = rng.normal(size=(4000, 3))
    X[:, 0] += y
    return X, y
