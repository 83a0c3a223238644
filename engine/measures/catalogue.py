"""Every measure, declared once. The window, the report and the command line list measures from here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from typing import Literal

from engine.arrays import Array
from engine.errors import InputError
from engine.measures import dependence, separation
from engine.measures.posterior import pairwise


@dataclass(frozen=True)
class Measure:
    """Everything that the routes, the checks and the front ends need to know of a measure.

    A `distance` between laws serves both routes. A statistic of pairs of runs has a `paired` form for the runs, and
    its limit for a `tabulated` law. A measure with none of these is derived from entropies by each route.
    """

    key: str
    name: str
    unit: str
    meaning: str
    distance: Callable[[separation.ClassTable], Array] | None = None
    paired: Callable[..., float] | None = None
    tabulated: Callable[[Array, Array, Array, Array], float] | None = None
    default: bool = False
    headline: int = 0  # its place among the few that every summary shows, and that must converge
    most: float = inf
    power: int = 1  # the power of it to which noise adds linearly: 2 for a norm
    of_densities: bool = False  # it compares densities, so it needs smoothing, but no order of the output's values
    signed_curve: bool = False  # its separation curve can be negative
    traced: bool = True  # every draw has a value of it while the chains run
    of_mean: bool = False  # a share of the variance of a model's mean; `engine.questions` finds it after the fit
    infinite_when: Literal["fixes_output", "noise_free"] | None = None


_DECLARED = (
    Measure(
        "mi",
        "Mutual information",
        "nats",
        "How much knowing the input reduces the uncertainty of the output, whatever the form of the link.",
        separation.kullback_leibler,
        default=True,
        headline=1,
        of_densities=True,
        infinite_when="fixes_output",
    ),
    Measure(
        "mi_index",
        "MI index",
        "",
        "Mutual information over the output's entropy: a true share only for a discrete output, "
        "since otherwise it depends on the output's unit.",
        traced=False,
        infinite_when="fixes_output",
    ),
    Measure(
        "total_mi",
        "Total effect",
        "nats",
        "What the input still tells about the output once every other input is known, interactions included.",
        infinite_when="noise_free",
    ),
    Measure(
        "overall_mi",
        "Overall effect",
        "nats",
        "The total effect when the output is read only to a quarter of its spread: what the input tells, interactions "
        "included, at a size that matters in practice.",
        default=True,
        headline=2,
    ),
    Measure(
        "first_order",
        "First-order effect",
        "",
        "The share of the output's variance that the input explains alone (Sobol's main effect).",
        separation.first_order,
        default=True,
        headline=4,
        most=1,
    ),
    Measure(
        "sobol_total",
        "Sobol total",
        "",
        "The share of the output's variance in which the input has a part, alone or with others. It concerns the mean "
        "only, and leaves the noise out.",
        default=True,
        most=1,
        traced=False,
        of_mean=True,
    ),
    Measure(
        "shapley",
        "Shapley effect",
        "",
        "The input's fair share of the output's variance, also where inputs interact or depend on each other. These "
        "shares and the noise's add up to 1.",
        most=1,
        traced=False,
        of_mean=True,
    ),
    Measure(
        "delta",
        "Borgonovo's delta",
        "",
        "The share of the output's probability that moves, on average, when the input becomes known.",
        separation.borgonovo,
        default=True,
        headline=3,
        most=1,
        power=2,
        of_densities=True,
    ),
    Measure(
        "hellinger",
        "Hellinger",
        "",
        "One minus the average overlap of the output's density with and without knowing the input.",
        separation.hellinger,
        default=True,
        most=1,
        of_densities=True,
    ),
    Measure(
        "ks",
        "Kolmogorov–Smirnov",
        "",
        "The largest change, on average, in the chance of staying under a limit when the input becomes known.",
        separation.kolmogorov_smirnov,
        default=True,
        most=1,
        power=2,
    ),
    Measure(
        "kuiper",
        "Kuiper",
        "",
        "The largest change, on average, in the chance of falling within a range when the input becomes known.",
        separation.kuiper,
        default=True,
        most=1,
        power=2,
    ),
    Measure(
        "gini",
        "Gini",
        "output units",
        "The squared shift of the output's distribution function, summed along the output's axis.",
        separation.gini,
    ),
    Measure(
        "gini_invariant",
        "Invariant Gini",
        "",
        "The Gini measure on the output's ranks: 0 for an unrelated input, 1 for one that fixes the output.",
        separation.invariant_gini,
        default=True,
        most=1,
    ),
    Measure(
        "value_of_information",
        "Value of information",
        "output units",
        "The expected gain from learning the input before choosing between the output, as a net benefit, and zero.",
        separation.value_of_information,
        power=2,
        signed_curve=True,
    ),
    Measure(
        "dcor",
        "Distance correlation",
        "",
        "A correlation of pairwise distances, from 0 to 1, that is zero only for an unrelated input.",
        paired=dependence.distance_correlation,
        tabulated=pairwise.distance_correlation,
        most=1,
        power=2,
    ),
    Measure(
        "hsic",
        "HSIC",
        "",
        "The Hilbert–Schmidt independence criterion: whether runs with similar inputs have similar outputs.",
        paired=dependence.hsic,
        tabulated=pairwise.hsic,
        most=1,
    ),
)

MEASURES = {measure.key: measure for measure in _DECLARED}
HEADLINE = tuple(each.key for each in sorted(_DECLARED, key=lambda each: each.headline) if each.headline)


def chosen(extra: Iterable[str] = ()) -> tuple[Measure, ...]:
    """The default measures and those named in `extra`, in the catalogue's order, but for those `of_mean`."""
    keys = set(extra)
    if unknown := sorted(keys - MEASURES.keys()):
        raise InputError(f"There is no measure {unknown[0]!r}. Choose from: {', '.join(MEASURES)}.")
    return tuple(each for each in MEASURES.values() if (each.default or each.key in keys) and not each.of_mean)
