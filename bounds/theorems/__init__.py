"""The derivations. The catalogue finds every `Theorem` in this package.

`paper`, `corollaries` and `lecture` follow the two sources. `tail_monitor` and `forecaster` are
this project's own transfer theorems. `privacy`, `oracles` and `planning` supply what they and the
planner need.
"""
