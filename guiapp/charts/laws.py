"""The inputs' distributions and their dependence."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.inputs.copula import Copula
from engine.inputs.joint import InputDistribution
from engine.inputs.law import scores_of
from engine.inputs.marginals import Marginal
from engine.inputs.tabulated import Categorical, Levels
from engine.runs.sample import Sample
from engine.scaling import mid_ranks
from engine.wording import with_unit
from guiapp.charts.chart import Axis, Chart, HeatMap, Layer, Line, Points
from guiapp.charts.columns import some_rows, tally
from guiapp.charts.ranking import only_some

_MOST_CORRELATED, _MOST_WRITTEN = 20, 8


def law_chart(
    name: str, law: Marginal, values: Array | None = None, label: str = "Distribution", unit: str = ""
) -> Chart:
    """The law, over the histogram of the runs' `values` if there are any."""
    ends = np.concatenate([law.quantile([0.001, 0.999]), [] if values is None else [values.min(), values.max()]])
    low, high = ends.min(), ends.max()
    log = bool(law.logarithmic and low > 0 and high > 50 * low)
    title = f"Distribution of {name}"
    layers: list[Layer] = []
    if values is not None:
        few = len(np.unique(values[:2000])) <= 32
        layers.append(replace(tally(values, law.discrete and few, log, shares=True, name="Runs"), colour="muted"))
    if isinstance(law, Levels):
        layers.append(Points(law.support, law.masses, "diamond", 10, name=label))
        names = law.names if isinstance(law, Categorical) else ()
        return Chart(
            title,
            Axis(with_unit(name, unit), categories=names),
            Axis("Probability", limits=_from_zero(law.masses, layers)),
            layers,
        )
    start, stop = np.log10([low, high]) if log else (low, high)
    grid = np.linspace(
        start - (stop - start) / 25, stop + (stop - start) / 25, 61 if law.family == "empirical" else 401
    )
    edges = 10**grid if log else grid
    density = np.diff(law.cdf(edges)) / np.diff(grid)  # unlike the density itself, this is finite at a point mass
    layers.append(Line((edges[1:] + edges[:-1]) / 2, density, name=label))
    return Chart(title, Axis(with_unit(name, unit), log), Axis("Probability per decade" if log else "Density"), layers)


def _from_zero(masses: Array, layers: list[Layer]) -> tuple[float, float]:
    return 0, 1.15 * max(masses.max(), *(np.max(getattr(layer, "values", 0)) for layer in layers))


def correlations(distribution: InputDistribution, sample: Sample) -> Array:
    """The normal scores' correlations: a copula's own, and those of the runs in a block that stays as observed."""
    matrix, rows = np.eye(len(distribution.names)), some_rows(len(sample.y))
    for coupling in distribution.couplings:
        block = np.ix_(coupling.members, coupling.members)
        if isinstance(coupling, Copula):
            matrix[block] = coupling.correlation
        else:
            with np.errstate(all="ignore"):
                matrix[block] = np.corrcoef([scores_of(mid_ranks(sample.x[rows, j])) for j in coupling.members])
    return matrix


def dependence_chart(distribution: InputDistribution, matrix: Array) -> Chart:
    dependent = [j for block in distribution.blocks for j in block]
    as_run = [set(coupling.members) for coupling in distribution.couplings if not isinstance(coupling, Copula)]
    shown = dependent[:_MOST_CORRELATED]

    def text(i: int, j: int) -> str:
        if i != j and any({i, j} <= block for block in as_run):
            return "as run"
        return f"{matrix[i, j]:.2f}" if i != j and matrix[i, j] else ""

    names, values = tuple(distribution.names[j] for j in shown), (matrix - np.eye(len(matrix)))[np.ix_(shown, shown)]
    texts = [[text(i, j) for j in shown] for i in shown] if len(shown) <= _MOST_WRITTEN else []
    caption = "The correlation of normal scores." + " Inputs kept as run may be dependent without any." * bool(as_run)
    others = " The other inputs are independent." * (len(dependent) < len(matrix))
    return Chart(
        "The dependent inputs",
        Axis(categories=names),
        Axis(categories=names),
        [HeatMap(values, (-1, 1), "" if texts else "Correlation", texts=texts, diverging=True)],
        caption + others + only_some(len(shown), len(dependent)),
    )
