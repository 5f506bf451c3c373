"""The forecaster bound: statistical queries answered with Gaussian noise, truncated or plain."""

NOTE = "proofs_notes/forecaster.md"
