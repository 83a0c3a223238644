"""The input distribution of a scenario: some laws are replaced, and everything else stays."""

from collections.abc import Iterator

import numpy as np

from engine.errors import InputError
from engine.inputs.copula import Copula
from engine.inputs.declared import Declared
from engine.inputs.dependence import components
from engine.inputs.joint import Coupling, InputDistribution
from engine.inputs.marginals import Marginal
from engine.inputs.matching import matched, overreach
from engine.inputs.observed import Observed
from engine.inputs.recognition import Recognised
from engine.inputs.shares import Shares
from engine.inputs.tabulated import Levels
from engine.runs.sample import Sample
from engine.runs.table import Column
from engine.wording import listed

_TRACE = 1e-3  # of a law's probability
_FURTHEST = 3.0  # widths of the runs' range, between it and a law's median


def replaced(present: InputDistribution, sample: Sample, changes: Declared) -> InputDistribution:
    """Replace the laws and correlations that are named. Its diagnostics say where the result leaves the runs."""
    names = present.names
    if not changes.names:
        raise InputError("It changes nothing. Give at least one input another law.")
    if unknown := [name for name in changes.names if name not in names]:
        raise InputError(f"{unknown[0]!r} is not an input. The inputs are {listed(names, 30)}.")
    if changes.observed:
        raise InputError("Only laws and correlations can change, so remove observed_with.")
    laws = {
        j: _meaningful(matched(changes.marginals[name], sample.inputs[j]), present.marginals[j], sample.inputs[j])
        for j, name in enumerate(names)
        if name in changes.marginals
    }
    marginals = tuple(laws.get(j, law) for j, law in enumerate(present.marginals))
    posteriors = tuple(_instead(each, laws[j]) if j in laws else each for j, each in enumerate(present.posteriors))
    couplings = [_with_laws(each, laws, marginals, names) for each in present.couplings]
    doubts = tuple(filter(None, (overreach(law, sample.inputs[j], len(sample.y)) for j, law in laws.items())))
    couplings = list(_recorrelated(couplings, changes, names))
    declared, near = present.declared | laws.keys(), present.as_run and not doubts
    return InputDistribution(names, marginals, tuple(couplings), posteriors, doubts, frozenset(declared), near)


def _meaningful(law: Marginal, present: Marginal, column: Column) -> Marginal:
    name, values = column.name, column.values
    if column.kind == "category":
        return law
    if present.logarithmic and values.min() > 0 and (share := float(law.cdf(0.0))) > _TRACE:
        raise InputError(
            f"{name} is positive and acts on a log scale, but this law puts {share:.1%} of its probability at or below "
            "zero. Choose a positive family, or truncate it with a minimum."
        )
    is_switch = isinstance(law, Levels) and set(law.support[law.masses > 0].tolist()) <= {0, 1}
    if isinstance(present, Levels) and set(values.tolist()) == {0, 1} and not is_switch:
        raise InputError(f'{name} is a switch, run only at 0 and 1. Give it family = "discrete" and those values.')
    ends = np.array([values.min(), values.max(), law.quantile([0.5])[0]])
    low, high, median = np.log(np.maximum(ends, 1e-300)) if present.logarithmic and ends[0] > 0 else ends
    if max(low - median, median - high) > _FURTHEST * (high - low):
        raise InputError(
            f"{name} was run from {ends[0]:.4g} to {ends[1]:.4g}, which says nothing of values near "
            f"{ends[2]:.4g}. Check the unit, or make runs there."
        )
    return law


def _instead(posterior: Recognised, law: Marginal) -> Recognised:
    """Use up the same random numbers, so that the other inputs are drawn as they are at present."""
    return Recognised(law, lambda rng: (posterior.draw(rng), law)[1])


def _with_laws(
    coupling: Coupling, laws: dict[int, Marginal], marginals: tuple[Marginal, ...], names: tuple[str, ...]
) -> Coupling:
    """A copula needs no change. In an observed block the new values take the old ones' places, rank for rank."""
    if isinstance(coupling, Copula) or laws.keys().isdisjoint(members := coupling.members):
        return coupling
    if isinstance(coupling, Shares):
        raise InputError(f"{listed([names[j] for j in members])} are shares of a whole, so none can change by itself.")
    values, ties = coupling.values.copy(), np.random.default_rng(0).random(coupling.values.shape[1])
    for row, j in zip(values, members, strict=True):
        if j in laws:
            row[np.lexsort((ties, row))] = laws[j].quantile((np.arange(len(row)) + 0.5) / len(row))
    return Observed.of(members, values, [marginals[j] for j in members])


def _recorrelated(couplings: list[Coupling], changes: Declared, names: tuple[str, ...]) -> Iterator[Coupling]:
    pairs = {(names.index(pair.first), names.index(pair.second)): pair.value for pair in changes.correlations}
    touched, matrix = set().union(*pairs), np.eye(len(names))
    for coupling in couplings:
        if touched.isdisjoint(coupling.members):
            yield coupling
        elif isinstance(coupling, Copula):
            matrix[np.ix_(coupling.members, coupling.members)] = coupling.correlation
        else:
            raise InputError(
                f"No correlation describes {listed([names[j] for j in coupling.members])}, so none can be set."
            )
    for (i, j), value in pairs.items():
        matrix[i, j] = matrix[j, i] = value
    if np.linalg.eigvalsh(matrix)[0] < 1e-10:
        raise InputError("These correlations contradict the present ones of the same inputs. State those too.")
    yield from (Copula(block, matrix[np.ix_(block, block)]) for block in components(matrix != 0))
