"""Score models on one holdout set again and again, with answers that still hold."""

from adaproof.holdout.files import (
    confirm_files,
    create_ledger,
    explore_file,
    gate_file,
    open_ids,
    rebind_ledger,
    score_file,
)
from adaproof.holdout.in_memory import Holdout
from adaproof.holdout.results import (
    Confirmation,
    Estimate,
    Exploration,
    GateAnswer,
    Rebinding,
    Result,
    SealedStatus,
    Status,
)
from adaproof.holdout.scikit_learn import SearchStopped
from adaproof.holdout.status import read_status

__all__ = [
    "Confirmation",
    "Estimate",
    "Exploration",
    "GateAnswer",
    "Holdout",
    "Rebinding",
    "Result",
    "SealedStatus",
    "SearchStopped",
    "Status",
    "confirm_files",
    "create_ledger",
    "explore_file",
    "gate_file",
    "open_ids",
    "read_status",
    "rebind_ledger",
    "score_file",
]
