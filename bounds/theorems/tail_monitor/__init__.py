"""The tail-monitor theorem: a transfer theorem that gives confidence without a censor."""

NOTE = "proofs_notes/tail_monitor.md"
ORACLES_NOTE = "proofs_notes/tail_monitor_oracles.md"
