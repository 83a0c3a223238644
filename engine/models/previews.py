"""The kinds of plot with which a model shows its priors, as plain data."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.arrays import Array, Arrays
from engine.runs.sample import Sample


class Showing(NamedTuple):
    """What is to be shown: a field of these priors, for these runs, beside the model's last fit to them, if any."""

    field: str
    priors: Any
    sample: Sample
    draws: Sequence[Arrays] = ()
    fitted_priors: Any = None


class Preview(NamedTuple):
    """A curve, drawn as points if it is `discrete`. On a logarithmic axis, a density is per unit of log x."""

    x: Array
    y: Array
    x_label: str
    y_label: str = "Prior density"
    log_x: bool = False
    discrete: bool = False


class PriorPlot(NamedTuple):
    """A prior's curve, beside the default's."""

    curve: Preview
    default: Preview | None = None
    fitted: Array | None = None  # posterior draws of the same quantity
    inputs: tuple[float, float] | None = None  # their range, if it lies on the same axis
    title: str = ""  # among several plots


class CurvesPlot(NamedTuple):
    curves: Mapping[str, Preview]  # by name
    x_label: str


class RangesPlot(NamedTuple):
    ranges: Mapping[str, Array]  # the least and greatest value of each column, as the model sees it


class DirichletPlot(NamedTuple):
    draw: Preview


class CorrelationPlot(NamedTuple):
    """The expected correlation between two runs against a prior's value (the thesis's Fig. 3.4)."""

    curve: Preview
    others: Mapping[int, Preview]  # for standard normal inputs, by their number
    values: tuple[float, float]  # the prior's central 95%
    correlations: tuple[float, float]  # at those values


type Plot = PriorPlot | CurvesPlot | RangesPlot | DirichletPlot | CorrelationPlot


class Figure(NamedTuple):
    plots: Sequence[Plot]
    caption: str = ""
