"""Every measure, declared once. The window, the report and the command line list measures from here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine.arrays import Array
from engine.errors import InputError
from engine.measures import separation
from engine.measures.posterior import pairwise


@dataclass(frozen=True)
class Measure:
    """A `distance` between laws serves both routes. A statistic of pairs of runs has its limit for a `tabulated` law.
    A measure with neither is derived from entropies by each route.
    """

    key: str
    name: str
    unit: str
    meaning: str
    distance: Callable[[separation.ClassTable], Array] | None = None
    tabulated: Callable[[Array, Array, Array, Array], float] | None = None
    default: bool = False


_DECLARED = (
    Measure(
        "mi",
        "Mutual information",
        "nats",
        "How much knowing the input reduces the uncertainty of the output, whatever the form of the link.",
        separation.kullback_leibler,
        default=True,
    ),
    Measure(
        "mi_index",
        "MI index",
        "",
        "Mutual information over the output's entropy: a true share only for a discrete output, "
        "since otherwise it depends on the output's unit.",
    ),
    Measure(
        "total_mi",
        "Total effect",
        "nats",
        "What the input still tells about the output once every other input is known, interactions included.",
    ),
    Measure(
        "overall_mi",
        "Overall effect",
        "nats",
        "The total effect when the output is read only to a quarter of its spread: what the input tells, interactions "
        "included, at a size that matters in practice.",
        default=True,
    ),
    Measure(
        "first_order",
        "First-order effect",
        "",
        "The share of the output's variance that the input explains alone (Sobol's main effect).",
        separation.first_order,
        default=True,
    ),
    Measure(
        "delta",
        "Borgonovo's delta",
        "",
        "The share of the output's probability that moves, on average, when the input becomes known.",
        separation.borgonovo,
        default=True,
    ),
    Measure(
        "hellinger",
        "Hellinger",
        "",
        "One minus the average overlap of the output's density with and without knowing the input.",
        separation.hellinger,
        default=True,
    ),
    Measure(
        "ks",
        "Kolmogorov–Smirnov",
        "",
        "The largest change, on average, in the chance of staying under a limit when the input becomes known.",
        separation.kolmogorov_smirnov,
        default=True,
    ),
    Measure(
        "kuiper",
        "Kuiper",
        "",
        "The largest change, on average, in the chance of falling within a range when the input becomes known.",
        separation.kuiper,
        default=True,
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
    ),
    Measure(
        "value_of_information",
        "Value of information",
        "output units",
        "The expected gain from learning the input before choosing between the output, as a net benefit, and zero.",
        separation.value_of_information,
    ),
    Measure(
        "dcor",
        "Distance correlation",
        "",
        "A correlation of pairwise distances, from 0 to 1, that is zero only for an unrelated input.",
        tabulated=pairwise.distance_correlation,
    ),
    Measure(
        "hsic",
        "HSIC",
        "",
        "The Hilbert–Schmidt independence criterion: whether runs with similar inputs have similar outputs.",
        tabulated=pairwise.hsic,
    ),
)

MEASURES = {measure.key: measure for measure in _DECLARED}


def chosen(extra: Iterable[str] = ()) -> tuple[Measure, ...]:
    """The default measures and those named in `extra`, in the catalogue's order."""
    keys = set(extra)
    if unknown := sorted(keys - MEASURES.keys()):
        raise InputError(f"There is no measure {unknown[0]!r}. Choose from: {', '.join(MEASURES)}.")
    return tuple(measure for measure in _DECLARED if measure.default or measure.key in keys)
