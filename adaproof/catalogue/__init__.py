"""Every oracle, method and kind of query, as typed objects. Importing it loads no algebra.

The commands' choices, the planner, the simulation, the holdout and the manual's tables all come
from here. docs/extending.md says how to add an entry.
"""

from adaproof.catalogue.kinds import (
    KINDS,
    MAX_QUERIES,
    MAX_ROWS,
    NUMERIC,
    OPTIONS,
    Auc,
    Gate,
    Kind,
    Mean,
    Query,
    given_arguments,
    kind_of,
    read_kind,
)
from adaproof.catalogue.methods import METHODS, OWN_METHODS, RESUMABLE_METHODS
from adaproof.catalogue.oracles import (
    ORACLES,
    OWN_THEOREM,
    RESUMABLE_ORACLES,
    Accounting,
    OracleType,
    Sizing,
    find_oracle,
)
