"""What the thesis model's priors imply for one sample, beyond each prior's own curve."""

from functools import lru_cache

import numpy as np

from engine.arrays import Array, Arrays
from engine.models.thesis import elicitation
from engine.models.thesis.encoding import Encoding
from engine.models.thesis.previews import Preview, correlation_curve
from engine.models.thesis.priors import ThesisPriors
from engine.runs.sample import Sample

_ATOMS = 400
_USUAL = ThesisPriors()


@lru_cache(1)
def dimension(sample: Sample) -> int:
    """The number of input columns, counting each level of a category."""
    return Encoding(sample, standardise=False).dimension


def correlations(priors: ThesisPriors, inputs: Sample | int) -> Preview:
    """The curve of the thesis's Fig. 3.4. It does not depend on ψ's own prior, so it is kept while that is edited."""
    locality = {name: getattr(_USUAL, name) for name in elicitation.PsiPrior._fields}
    return _correlations(priors.model_copy(update=locality), inputs)


@lru_cache(6)
def _correlations(priors: ThesisPriors, inputs: Sample | int) -> Preview:
    return correlation_curve(priors, elicitation.input_pairs(priors, inputs))


def psi_range(priors: ThesisPriors, sample: Sample) -> tuple[float, float]:
    """ψ's central 95%."""
    return elicitation.PsiPrior(priors.log_psi_mean_for(dimension(sample)), priors.log_psi_variance).quantiles()


def correlation_range(priors: ThesisPriors, sample: Sample) -> tuple[float, float]:
    """The expected correlations at the ends of `psi_range`, the lower first."""
    pairs = elicitation.input_pairs(priors, sample)
    high, low = elicitation.expected_correlation(pairs, psi_range(priors, sample), priors.stick_concentration)
    return float(low), float(high)


def with_correlations(priors: ThesisPriors, sample: Sample, low: float, high: float) -> ThesisPriors:
    """The priors whose `correlation_range` is this one."""
    pairs = elicitation.input_pairs(priors, sample)
    found = elicitation.psi_prior_from_correlations(pairs, low, high, priors.stick_concentration)
    return priors.changed({name: float(f"{value:.4g}") for name, value in found._asdict().items()}, "The locality")


def dirichlet_draw(concentration: float) -> Preview:
    """One draw from a Dirichlet process around the standard normal (the thesis's Fig. 3.2). It is always the same
    draw, so that it changes smoothly with the concentration.
    """
    rng = np.random.default_rng(4)
    remaining = np.cumprod(np.append(1, rng.random(_ATOMS) ** (1 / concentration)))
    labels = "Coefficient, in standard deviations", "Share of a group's runs"
    return Preview(rng.standard_normal(_ATOMS), -np.diff(remaining), *labels, discrete=True)


def stick_shares(concentration: float) -> Preview:
    """The expected share of a run that each knot in turn takes, if all of them lie at the run itself."""
    order, passed = np.arange(1, 21), concentration / (1 + concentration)
    return Preview(order, (1 - passed) * passed ** (order - 1), "Knot, in turn", "Share of the runs", discrete=True)


def modelled_ranges(priors: ThesisPriors, sample: Sample) -> dict[str, Array]:
    """By name, the least and greatest value that the model sees of the output and of each numeric input."""
    ranges = {}
    for column in sample.output, *(column for column in sample.inputs if column.kind != "category"):
        scaling = Encoding(Sample((column,), column, sample.points), priors.standardise).warp
        ranges[column.name] = scaling.latent(np.array([column.values.min(), column.values.max()]))
    return ranges


def drawn(field: str, draw: Arrays) -> Array | None:
    """A posterior draw's values of what a field's curve is about, if it has any."""
    match field:
        case "noise_shape":
            return np.sqrt(draw["noise"])
        case "log_psi_mean":
            return draw["psi"]
        case "centre_mean":
            return draw["base_mean"]
        case "scatter_freedom":
            return np.sqrt(np.diag(draw["base_covariance"]))
    return None
