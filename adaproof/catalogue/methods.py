"""Every method: a theorem that turns an oracle's parameters into a guarantee on the population."""

from dataclasses import dataclass

from adaproof.catalogue import references
from adaproof.catalogue.kinds import MINIMIZATION, NUMERIC, STATISTICAL, Best, Kind, Query
from adaproof.catalogue.oracles import ORACLES
from adaproof.catalogue.references import Reference


@dataclass(frozen=True, kw_only=True)
class Method:
    """One value of `--method`. Its tuning is the module of that name in `planning/methods/`.

    Attributes
    ----------
    source
        How the report names the theorem, unless a candidate names one form of it.
    covers, kind, mean_error
        The classes of query that it covers, the one kind that it serves if there is one, and
        whether it can bound the mean error. `scope` says all this in words.
    oracles
        The oracles that it certifies at a confidence.
    notes
        Its proofs in `proofs_notes/`.
    references
        The works behind it. A methods paragraph cites those whose first author its source names.
    published
        False for this project's own theorems, which are not peer reviewed.
    """

    name: str
    source: str
    scope: str
    covers: frozenset[Query]
    oracles: tuple[str, ...]
    notes: tuple[str, ...]
    references: tuple[Reference, ...] = ()
    kind: type[Kind] = Kind
    mean_error: bool = True
    published: bool = True

    def applies(self, kind: Kind, mean_error: bool) -> bool:
        covered = kind.query in self.covers and isinstance(kind, self.kind)
        return covered and (self.mean_error or not mean_error)

    @property
    def takes_noise(self) -> bool:
        """Whether it can certify a noise that the user has chosen."""
        return any(ORACLES[name].takes_sigma for name in self.oracles)

    @property
    def resumable(self) -> bool:
        """Whether a ledger can use it."""
        return any(ORACLES[name].resumable for name in self.oracles)


_ENTRIES = (
    Method(
        name="splitting",
        source="sample splitting",
        scope="queries that work on part of the sample, and no convex loss",
        covers=NUMERIC | {Query.FINITE},
        oracles=("splitting",),
        notes=(
            "splitting_rounds",
            "splitting_binomial",
            "splitting_variance",
            "splitting_minimization",
        ),
        references=(
            references.HOEFFDING_1963,
            references.BENNETT_1962,
            references.MCDIARMID_1989,
            references.ZUBKOV_SEROV_2013,
        ),
    ),
    Method(
        name="forecaster",
        source="the forecaster bound",
        scope="only means over rows; its private form needs a confidence",
        covers=STATISTICAL,
        oracles=("truncated-gaussian", "gaussian"),
        notes=("forecaster", "forecaster_grid", "forecaster_low_variance"),
        published=False,
    ),
    Method(
        name="tail-monitor",
        source="the tail-monitor theorem",
        scope="everything",
        covers=NUMERIC | MINIMIZATION,
        oracles=tuple(
            name
            for name, each in ORACLES.items()
            if name == "gaussian" or (each.sizing and not each.may_halt)
        ),
        notes=("tail_monitor",),
        published=False,
    ),
    Method(
        name="steinke",
        source="the generalization bound of Steinke, Nasr and Jagielski (2023)",
        scope="only means over rows, at a confidence",
        covers=STATISTICAL,
        oracles=("gaussian",),
        notes=("steinke",),
        references=(references.STEINKE_2023,),
        mean_error=False,
    ),
    Method(
        name="dagan-kur",
        source="the bounded noise of Dagan and Kur (2022), with Theorem 3.5 of Jung et al. (2020)",
        scope="only means over rows, at a confidence",
        covers=STATISTICAL,
        oracles=("bounded-noise",),
        notes=("dagan_kur",),
        references=(references.DAGAN_KUR_2022, references.JUNG_2020),
        mean_error=False,
    ),
    Method(
        name="jung",
        source="Theorem 3.5 of Jung et al. (2020)",
        scope="only means over rows, at a confidence",
        covers=STATISTICAL,
        oracles=("gaussian",),
        notes=("jung",),
        references=(references.JUNG_2020,),
        mean_error=False,
    ),
    Method(
        name="mutual-information",
        source="the mutual information bound of Russo and Zou (2016) and Rogers et al. (2020)",
        scope="all but minimization",
        covers=NUMERIC,
        oracles=("gaussian",),
        notes=("mutual_information",),
        references=(references.RUSSO_ZOU_2016, references.ROGERS_2020),
    ),
    Method(
        name="blanc",
        source="the information bound for subsampling of Blanc (2023)",
        scope="only means over rows",
        covers=STATISTICAL,
        oracles=("subsampling",),
        notes=("blanc",),
        references=(references.BLANC_2023,),
    ),
    Method(
        name="bassily",
        source="the monitor argument of Bassily et al. (2016)",
        scope="all but minimization, at a confidence",
        covers=NUMERIC,
        oracles=("gaussian",),
        notes=("bassily",),
        references=(references.BASSILY_2016,),
        mean_error=False,
    ),
    Method(
        name="dwork",
        source="Theorem 10 of Dwork et al. (2015)",
        scope="only means over rows, at a confidence",
        covers=STATISTICAL,
        oracles=("gaussian",),
        notes=("dwork",),
        references=(references.DWORK_2015,),
        mean_error=False,
    ),
    Method(
        name="paper",
        source="Bassily, Smith, Steinke and Ullman (2015)",
        scope="everything, but at a confidence only queries that work on part of the sample",
        covers=NUMERIC | MINIMIZATION,
        oracles=("amplified",),
        notes=("theorem_3_9", "theorem_4_8"),
        references=(references.BASSILY_2015,),
    ),
    Method(
        name="ladder",
        source="the Ladder's bound, after Blum and Hardt (2015)",
        scope="only the kind 'best'",
        covers=STATISTICAL,
        kind=Best,
        oracles=("ladder",),
        notes=("ladder",),
        references=(references.BLUM_HARDT_2015,),
    ),
)

METHODS: dict[str, Method] = {method.name: method for method in _ENTRIES}
RESUMABLE_METHODS = tuple(method.name for method in _ENTRIES if method.resumable)
OWN_METHODS = tuple(method.name for method in _ENTRIES if not method.published)
