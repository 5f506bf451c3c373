"""Wrong versions of the tail monitor, the forecaster bound and the lecture's theorems."""

from sympy import Rational

from adaproof.bounds.symbols import k
from adaproof.bounds.theorems.forecaster.gaussian import forecaster_gaussian
from adaproof.bounds.theorems.forecaster.holder import forecaster_holder
from adaproof.bounds.theorems.forecaster.mean import forecaster_mean
from adaproof.bounds.theorems.forecaster.step import A, B, forecaster_step
from adaproof.bounds.theorems.forecaster.truncated import forecaster
from adaproof.bounds.theorems.forecaster.window import normal_window
from adaproof.bounds.theorems.lecture.confident_transfer import confident_transfer
from adaproof.bounds.theorems.lecture.counting_bias import counting_bias
from adaproof.bounds.theorems.lecture.easier_transfer import easier_transfer
from adaproof.bounds.theorems.tail_monitor.classes import tail_monitor_classes
from adaproof.bounds.theorems.tail_monitor.gaussian import tail_monitor_gaussian
from adaproof.bounds.theorems.tail_monitor.gdp import tail_monitor_gdp
from adaproof.bounds.theorems.tail_monitor.lemma import tail_monitor_lemma
from adaproof.bounds.theorems.tail_monitor.quantile import tail_monitor_quantile
from adaproof.bounds.theorems.tail_monitor.transfer import tail_monitor
from adaproof.bounds.theorems.tail_monitor.zcdp import tail_monitor_zcdp

NEARLY = Rational(99, 100)

TWINS = [
    tail_monitor_lemma.variant(divisor=Rational(401, 100)),
    tail_monitor.variant(bias_weight=NEARLY),
    tail_monitor_gdp.variant(delta_weight=NEARLY),
    tail_monitor_zcdp.variant(delta_weight=NEARLY),
    tail_monitor_gaussian.variant(composed=NEARLY * k),
    tail_monitor_quantile.variant(charge=0),
    tail_monitor_classes.variant(second_weight=0),
    normal_window.variant(scale=NEARLY),
    forecaster_step.variant(row_variance=Rational(1, 8)),
    forecaster_holder.variant(hoeffding=Rational(201, 100)),
    forecaster_holder.variant(total=A + B),
    forecaster.variant(noise_weight=NEARLY),
    forecaster_gaussian.variant(draws=1),
    forecaster_mean.variant(tail=Rational(1, 2)),
    counting_bias.without("bounded"),
    counting_bias.variant(delta_weight=NEARLY),
    easier_transfer.variant(bias_weight=NEARLY),
    confident_transfer.variant(C=Rational(342, 100)),
    confident_transfer.without("rare"),
]
