"""What an oracle may refuse. Each check reads only what is public, so it reveals no row."""

from typing import Any

import numpy as np

from adaproof.reference.parameters import require_listable
from adaproof.reference.queries import NumericQuery, QueryLike, StatisticalQuery, as_query
from adaproof.reference.samples import Counts, Rows, Sample

MOST_DOMAIN_ROWS = 10_000_000


def as_numeric_query(query: QueryLike) -> NumericQuery:
    """As `as_query`, for oracles that answer with a number."""
    numeric = as_query(query)
    if not isinstance(numeric, NumericQuery):
        raise ValueError(
            "this oracle answers with numbers: give a minimization query to an oracle for "
            "minimization, which `adaproof oracles` lists"
        )
    return numeric


def as_statistical_query(query: QueryLike) -> StatisticalQuery:
    """As `as_query`, for oracles whose guarantee needs a mean over rows."""
    statistical = as_query(query)
    if not isinstance(statistical, StatisticalQuery):
        raise ValueError(
            f"this oracle answers only statistical queries, not a {type(query).__name__}: "
            "`adaproof oracles` lists the queries that each oracle takes"
        )
    return statistical


def as_unit_query(query: QueryLike) -> StatisticalQuery:
    """As `as_statistical_query`, for oracles that also need values in [0, 1]."""
    statistical = as_statistical_query(query)
    low, high = statistical.bounds
    if low < 0 or high > 1:
        raise ValueError(
            f"this oracle needs values in [0, 1], not in [{low:g}, {high:g}]: rescale the query"
        )
    return statistical


def public_domain(sample: Sample, domain: Any) -> Rows:
    """The rows that a sample could hold. Reading them off the sample would reveal it."""
    if domain is None and isinstance(sample, Counts):
        domain = sample.domain
    if domain is None or len(domain) == 0:
        raise ValueError(
            "this oracle needs domain=, which lists every row that a sample could hold: "
            "write it without looking at the sample"
        )
    require_listable(len(domain), MOST_DOMAIN_ROWS, "domain rows", "use fewer or coarser columns")
    return domain if hasattr(domain, "iloc") else np.asarray(domain)
