"""Populations so small that every probability can be enumerated in exact fractions."""

from adaproof.bounds.small_worlds.mechanisms import least_delta, post_process, randomized_response
from adaproof.bounds.small_worlds.monitor import hybrid_means, worst_query
from adaproof.bounds.small_worlds.world import World

__all__ = [
    "World",
    "hybrid_means",
    "least_delta",
    "post_process",
    "randomized_response",
    "worst_query",
]
