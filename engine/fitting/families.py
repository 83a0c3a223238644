"""Sorts many outputs into families, in each of which one is fitted in full and the others follow."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.runs.sample import Sample
from engine.scaling import mid_ranks

FEW_OUTPUTS = 12  # each of so few is fitted in full
_LEAST_LIKENESS = 0.5  # of any two in a family
_USUAL_SIZE, _MOST_COMPARED, _MOST_RUNS = 64, 1000, 2000


class Member(NamedTuple):
    sample: Sample
    guide: int | None = None  # the earlier member of the family that it follows


def families(samples: Sequence[Sample]) -> list[list[Member]]:
    """Give the families, largest first. They depend on the runs alone, so the numbers do not depend on the cores."""
    if len(samples) <= FEW_OUTPUTS:
        return [[Member(sample)] for sample in samples]
    alike: dict[object, list[Sample]] = {}
    for sample in samples:
        alike.setdefault((sample.names, sample.output.levels), []).append(sample)
    parts = (each[n : n + _MOST_COMPARED] for each in alike.values() for n in range(0, len(each), _MOST_COMPARED))
    return sorted((family for part in parts for family in _clustered(part)), key=len, reverse=True)


def _clustered(samples: Sequence[Sample]) -> Iterator[list[Member]]:
    from scipy.cluster.hierarchy import fcluster, linkage

    likeness, labels = _likeness(samples), np.ones(1)
    if len(samples) > 1:
        tree = linkage(np.maximum(1 - likeness[np.triu_indices(len(samples), 1)], 0), "complete")
        cuts = (1 - _LEAST_LIKENESS, "distance"), (-(-len(samples) // _USUAL_SIZE), "maxclust")
        labels = max((fcluster(tree, *cut) for cut in cuts), key=np.max)
    for own in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        yield [Member(samples[own[place]], guide) for place, guide in _descent(likeness[np.ix_(own, own)])]


def _likeness(samples: Sequence[Sample]) -> Array:
    """Correlate the outputs' ranks; or, if that gives more, the parts of them that each input explains alone.

    The second sees through noise. A run that an output lacks counts as being at its middle.
    """
    fullest = max(samples, key=lambda sample: len(sample.y))
    rows = np.arange(0, len(fullest.y), 1 + len(fullest.y) // _MOST_RUNS)
    numbers = fullest.numbers[rows]
    ranks = np.zeros((len(rows), len(samples)))
    for column, sample in zip(ranks.T, samples, strict=True):
        _, shared, own = np.intersect1d(numbers, sample.numbers, True, return_indices=True)
        column[shared] = mid_ranks(sample.y)[own] - 0.5
    x = np.array([mid_ranks(values) - 0.5 for values in fullest.x[rows].T])
    terms = np.vstack([x, x**2 - 1 / 12]).T
    parts = [ranks, np.linalg.qr(terms)[0].T @ ranks] if len(rows) > 4 * terms.shape[1] else [ranks]
    units = (part / (np.linalg.norm(part, axis=0) + 1e-300) for part in parts)
    return np.max([each.T @ each for each in units], axis=0).round(9)  # rounding must not decide ties


def _descent(likeness: Array) -> Iterator[tuple[int, int | None]]:
    """Begin with the most central, and add whichever is likest to one already taken, with that one's turn (Prim)."""
    taken = [int(likeness.min(axis=1).argmax())]
    yield taken[0], None
    while len(taken) < len(likeness):
        ties = likeness[taken]
        ties[:, taken] = -np.inf
        guide, place = divmod(int(ties.argmax()), len(likeness))
        taken.append(place)
        yield place, guide
