"""Test anyone's implementation against its claim, as a black box."""

from adaproof.audit.accuracy import AccuracyReport, audit_accuracy
from adaproof.audit.conformance import ConformanceReport, audit_conformance
from adaproof.audit.privacy.findings import PrivacyReport
from adaproof.audit.privacy.mechanism import audit_mechanism
from adaproof.audit.privacy.oracle import audit_privacy
from adaproof.audit.replaying import replay
from adaproof.audit.reports import Report, Witness
from adaproof.bench.json_lines import json_lines
from adaproof.bench.shapes import adapt
from adaproof.bench.targets import TargetError
from adaproof.bench.verdict import Verdict

__all__ = [
    "AccuracyReport",
    "ConformanceReport",
    "PrivacyReport",
    "Report",
    "TargetError",
    "Verdict",
    "Witness",
    "adapt",
    "audit_accuracy",
    "audit_conformance",
    "audit_mechanism",
    "audit_privacy",
    "json_lines",
    "replay",
]
