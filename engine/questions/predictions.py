"""The output's law at each row of a table of inputs."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from engine.arrays import Array
from engine.errors import InputError
from engine.inputs.points import GOLDEN
from engine.jobs import Job, Progress, in_parallel
from engine.measures.posterior.moments import Scale, moments
from engine.questions.events import Event
from engine.questions.fitted import DRAWS, Fitted
from engine.questions.summaries import ends
from engine.runs.kinds import with_kind
from engine.runs.table import Column, Table
from engine.wording import listed, numbered, quoted

_BLOCK, _SCORES_EACH = 512, 24
_QUANTILES = {"p05": 0.05, "p50": 0.5, "p95": 0.95}


def points_of(table: Table, fitted: Fitted) -> Array:
    """Give the table's rows as points of the fit's inputs."""
    columns = []
    for wanted in fitted.sample.inputs:
        try:
            column = table[wanted.heading if wanted.heading in table else wanted.name]
        except InputError as error:
            needed = listed(fitted.sample.names, 30)
            raise InputError(f"The points lack the input {quoted(wanted.name)}. They need {needed}.") from error
        if wanted.levels:
            column = _coded(with_kind(column, "category"), wanted.levels)
        elif column.levels:
            raise InputError(f"In the points, {quoted(wanted.name)} holds text, but the runs have numbers.")
        values = column.values
        if len(rows := np.flatnonzero(~np.isfinite(values)) + 1):
            needed = f"one of {listed(wanted.levels, 12, 'or')}" if wanted.levels else "a number"
            raise InputError(f"In {numbered('row', rows)} of the points, {quoted(wanted.name)} must be {needed}.")
        columns.append(values)
    return np.column_stack(columns)


def _coded(column: Column, levels: tuple[str, ...]) -> Column:
    """Put categories in the runs' coding, whatever their case."""
    known = {level.casefold(): code for code, level in enumerate(levels)}
    codes = np.array([*(known.get(level.casefold(), np.nan) for level in column.levels), np.nan])
    return Column(column.name, codes[np.nan_to_num(column.values, nan=-1).astype(int)])


def predicting_at(fitted: Fitted, x: Array, events: Sequence[Event]) -> Job[list[Column]]:
    """Give the columns of one output: its law's summaries, with the doubt about the model in them, and the chances."""
    name, blocks = fitted.sample.output.name, []
    for block in in_parallel(
        lambda start: _predicted(fitted, x[start : start + _BLOCK], events), range(0, len(x), _BLOCK)
    ):
        blocks.append(block)
        yield Progress(f"{name}: predicting", len(blocks) * _BLOCK / (len(x) + _BLOCK))
    names = [f"{name}_{key}" for key in ("mean", "mean_low", "mean_high", "sd", *_QUANTILES)]
    names += [f"chance{end}({event.condition})" for event in events for end in ("", "_low", "_high")]
    return [Column(each, values, "output") for each, values in zip(names, np.hstack(blocks), strict=True)]


def _predicted(fitted: Fitted, x: Array, events: Sequence[Event]) -> Array:
    """Quantiles are those of evenly spread simulations, each draw taking its turn at the normal scores."""
    scale, simulated = Scale.of(fitted.sample.y, False), []
    (means, variances), chances = np.empty((2, DRAWS, len(x))), np.empty((len(events), DRAWS, len(x)))
    for number, belief in enumerate(fitted.beliefs):
        mixture, warp = belief.law.mixture(x), belief.law.warp
        means[number], variances[number] = moments(mixture, warp, scale)
        turns = DRAWS * np.arange(_SCORES_EACH) + (37 * number + 11 * np.arange(_SCORES_EACH)) % DRAWS
        picks, scores = turns[:, None] * GOLDEN % 1, ndtri((turns[:, None] + 0.5) / (DRAWS * _SCORES_EACH))
        chosen = (np.cumsum(mixture.weights[:-1], axis=0)[:, None] < picks).sum(axis=0), np.arange(len(x))
        simulated.append(warp.output(mixture.means[chosen] + mixture.scales[chosen] * scores))
        for draws, event in zip(chances, events, strict=True):
            draws[number] = belief.chances(event, mixture)
    low, _, high = scale.restored(ends(means))
    sd = scale.unit * np.sqrt(np.var(means, axis=0) + np.mean(variances, axis=0))
    quantiles = np.quantile(np.vstack(simulated), list(_QUANTILES.values()), axis=0, method="inverted_cdf")
    rows = [scale.restored(np.mean(means, axis=0)), low, high, sd, *quantiles]
    for draws in chances:
        low, _, high = ends(draws)
        rows += [draws.mean(axis=0), low, high]
    return np.array(rows)


def outside(fitted: Fitted, x: Array) -> Array:
    """Tell which points lie beyond the runs: in some input, or in a combination of dependent ones."""
    runs = fitted.sample.x
    found = ((x < runs.min(axis=0)) | (x > runs.max(axis=0))).any(axis=1)
    for block in map(list, fitted.problem.inputs.blocks):
        from scipy.spatial import KDTree

        known = np.unique(runs[:, block], axis=0)
        ordered = np.sort(known, axis=0).T
        ranks = [
            np.column_stack([np.interp(v, own, np.arange(len(own))) for v, own in zip(each.T, ordered, strict=True)])
            for each in (known, x[:, block])
        ]
        tree = KDTree(ranks[0])
        found |= tree.query(ranks[1])[0] > 1.5 * np.quantile(tree.query(ranks[0], 2)[0][:, 1], 0.99)
    return found
