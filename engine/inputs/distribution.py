"""Building the input distribution: what is declared wins, and the rest is recognised from the runs."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, note, warning
from engine.errors import InputError
from engine.inputs.copula import Copula
from engine.inputs.declared import Declared
from engine.inputs.dependence import Dependence, components
from engine.inputs.joint import Coupling, InputDistribution, within
from engine.inputs.marginals import Marginal
from engine.inputs.matching import could_give, matched, overreach
from engine.inputs.observed import Observed
from engine.inputs.recognition import Recognised, by_shares, over_range, recognise
from engine.inputs.shares import Shares
from engine.runs.sample import Sample
from engine.runs.weights import is_faithful, weighted_values
from engine.scaling import mid_ranks

__all__ = ["InputDistribution", "declared_distribution", "input_distribution"]

_MOST_POINTS = 50_000  # dependence is judged on a random subset of at most this many points,
_MOST_VALUES = 2_000_000  # and of at most this many values


def declared_distribution(declared: Declared) -> InputDistribution:
    """Build the joint distribution of inputs that are all declared.

    Parameters
    ----------
    declared
        A marginal for every input, and any correlations.

    Returns
    -------
    InputDistribution
        With the inputs in the order of their declaration.

    Raises
    ------
    InputError
        If nothing is declared, an input lacks a marginal, or some are to stay as observed, which needs runs.
    """
    names = declared.names
    if not names:
        raise InputError("No input is declared. Give each input a table with its family and parameters.")
    if declared.observed:
        raise InputError(
            f"{', '.join(declared.observed[0])} are to stay as observed, which needs runs. "
            "Declare their distributions and correlations instead."
        )
    if missing := [name for name in names if name not in declared.marginals]:
        raise InputError(f"Input {missing[0]!r} has a correlation but no distribution. Declare it, or check the name.")
    matrix = declared.correlation_matrix(names)
    copulas = tuple(Copula(block, matrix[np.ix_(block, block)]) for block in components(matrix != 0))
    return InputDistribution(names, tuple(declared.marginals.values()), copulas)


def input_distribution(sample: Sample, declared: Declared) -> InputDistribution:
    """Build the joint distribution of a sample's inputs, recognising from the runs whatever is not declared.

    Parameters
    ----------
    sample
        The runs, as from `select`. Each independent draw counts once, and proposed runs have no say.
    declared
        What is stated about any of the inputs. It may be empty.

    Returns
    -------
    InputDistribution
        With the inputs in the sample's order. Its `diagnostics` say what was recognised.

    Raises
    ------
    InputError
        If a declaration names no input of the sample, or does not suit its runs.
    """
    names, everything, sample = sample.names, sample, sample.representative
    if unknown := [name for name in declared.names if name not in names]:
        raise InputError(
            f"A distribution is declared for {unknown[0]!r}, which is not an input. "
            f"Remove it or correct the name; the inputs are {', '.join(names[:30])}."
        )
    design, stated = sample.design, frozenset(j for j, name in enumerate(names) if name in declared.marginals)
    posteriors = tuple(
        Recognised.exactly(matched(declared.marginals[name], everything.inputs[j]))
        if j in stated
        else _law_of(everything.drawn, j)
        for j, name in enumerate(names)
    )
    laws, rows, notes = tuple(found.law for found in posteriors), design.distinct, []
    if everything.proposed is not None:
        text = f"The {everything.proposed.sum():,} proposed runs inform the model, not the inputs' laws."
        notes.append(note("proposed_runs", text))
    if len(rows) > (most := min(_MOST_POINTS, _MOST_VALUES // len(names))):
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
        text = f"Dependence between inputs was judged on {most:,} design points chosen at random."
        notes.append(note("input_dependence", text))
    values = np.array([column.values[rows] for column in sample.inputs])
    dependence = Dependence.of(values, laws, design.pair_counts(rows), design.independent)
    couplings = tuple(_couplings(names, values, laws, dependence, declared))
    laws = within(couplings, laws)

    notes += _recognition(sample, laws, posteriors, stated)
    notes += [note("input_dependence", _describe(coupling, names)) for coupling in couplings]
    if not couplings and len(names) > 1:
        notes.append(note("input_dependence", "The inputs are taken to be independent."))
    drawn = {j: design.drawn_values(j) for j in sorted(stated)}
    doubts = [overreach(laws[j], everything.inputs[j], len(drawn[j])) for j in drawn]
    warnings = tuple(filter(None, [*doubts, _overruled(names, dependence, couplings)]))
    agreeing = [
        dependence.could_have(declared.correlation_matrix(names)),
        everything.drawn.weights is None or is_faithful(everything.drawn.weights),
        *(could_give(laws[j], drawn[j]) for j in drawn),
    ]
    as_run = all(agreeing) and not warnings and design.kind not in ("one_at_a_time", "optimiser")
    return InputDistribution(names, laws, couplings, posteriors, (*warnings, *notes), stated, as_run)


def _recognition(
    sample: Sample, laws: Sequence[Marginal], posteriors: Sequence[Recognised], stated: frozenset[int]
) -> Iterator[Diagnostic]:
    how = "taken to be" if sample.design.kind == "optimiser" else "recognised as"
    for j, (name, law, found) in enumerate(zip(sample.names, laws, posteriors, strict=True)):
        if j not in stated:
            yield note(
                "input_law", f"{name} was {how} {law.describe()}{', from evenly spread runs' * found.stratified}."
            )


def _law_of(sample: Sample, j: int) -> Recognised:
    column, design = sample.inputs[j], sample.design
    if sample.weights is not None and design.kind == "factorial":
        return by_shares(column, sample.weights)
    if sample.weights is not None:
        points = sample.points if design.distinct.size < len(sample.y) else np.arange(len(sample.y))
        values = column.values[np.unique(points, return_index=True)[1]]
        return recognise(column, weighted_values(values, np.bincount(points, sample.weights)))
    if design.kind == "optimiser":
        return over_range(column, recognise(column, column.values[design.opening]).law.logarithmic)
    return recognise(column, design.drawn_values(j))


def _couplings(
    names: tuple[str, ...], values: Array, laws: Sequence[Marginal], dependence: Dependence, declared: Declared
) -> Iterator[Coupling]:
    stated = declared.correlation_matrix(names)
    is_open, correlated = np.isnan(stated), np.nan_to_num(stated) != np.eye(len(names))
    kept = np.zeros_like(is_open)
    for group in declared.observed:
        kept[np.ix_(*[[names.index(name) for name in group]] * 2)] = True
    for members in components(dependence.linked & is_open | correlated | kept):
        block = np.ix_(members, members)
        if not is_open[block].any() and not kept[block].any():
            yield Copula(members, stated[block])
        elif not any(names[j] in declared.names for j in members) and (shares := _shares(members, values, dependence)):
            yield shares
        elif correlated[block].any() or (not kept[block].any() and dependence.is_gaussian(members)):
            evidence = dependence.evidence(members, stated)
            yield Copula(members, evidence.estimate(), evidence)
        else:  # a declared marginal takes the place of the observed one, rank for rank
            design = [
                laws[j].quantile(mid_ranks(values[j])) if names[j] in declared.marginals else values[j] for j in members
            ]
            yield Observed.of(members, np.array(design), [laws[j] for j in members])


def _shares(members: tuple[int, ...], values: Array, dependence: Dependence) -> Shares | None:
    points = np.unique(values[list(members)], axis=1)
    return Shares.of(members, points) if points.shape[1] < 2 * dependence.count(members) else None


def _describe(coupling: Coupling, names: tuple[str, ...]) -> str:
    members = [names[j] for j in coupling.members]
    if isinstance(coupling, Observed):
        return f"{', '.join(members)} depend on each other, and keep the combinations that occur in the runs."
    if isinstance(coupling, Shares):
        return f"{', '.join(members)} are shares of a whole of {coupling.whole:.4g}, and follow a Dirichlet law."
    strengths = abs(np.triu(coupling.correlation, 1))
    i, j = np.unravel_index(strengths.argmax(), strengths.shape)
    return (
        f"{', '.join(members)} are joined by a Gaussian copula; its strongest correlation is "
        f"{coupling.correlation[i, j]:.2f}, between {members[i]} and {members[j]}."
    )


def _overruled(names: tuple[str, ...], dependence: Dependence, couplings: Sequence[Coupling]) -> Diagnostic | None:
    """A warning if inputs that are dependent in the runs are declared independent."""
    apart = np.triu(dependence.linked, 1)
    for coupling in couplings:
        apart[np.ix_(coupling.members, coupling.members)] = False
    if not apart.any():
        return None
    pairs = "; ".join(f"{names[i]} and {names[j]}" for i, j in np.argwhere(apart)[:5])
    return warning(
        "declared_independent",
        f"Some inputs depend on each other in the runs ({pairs}) but are independent as declared, so the model "
        "must extrapolate to combinations that were not run. Declare a correlation if they are dependent.",
    )
