"""How the inputs share the variance: Shapley effects, and the Sobol indices of sets."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array, Arrays
from engine.estimates import SetResult
from engine.jobs import Job
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.summaries import by_mean
from engine.questions.variance import explained, shapley

_SHAPLEY_SIZES, _SET_SIZES = (256, 8192), (512, 8192)


def sharing(case: Case) -> Job[Array]:
    """Give draws of the Shapley effects, which sum to what each draw's noise leaves."""

    def question(at: Integrand) -> Arrays:
        effects = shapley(at)
        return {"shares": at.by_input(effects / (effects.sum() or 1))}

    found = yield from integrating(case, question, "sharing out the variance", _SHAPLEY_SIZES, signed={"shares"})
    shares = np.maximum(found["shares"], 0)
    noise = case.fitted.fit.posterior["noise_share"]
    own = np.array([noise[belief.place] for belief in case.fitted.beliefs])
    left = np.clip(1 - own + own.mean() - noise.mean(), 0, 1)  # centred as the result's noise share is
    return shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300) * left[:, None]


def indexing(case: Case, sets: Sequence[SetResult]) -> Job[tuple[SetResult, ...]]:
    """Give the sets with their Sobol indices."""
    if not sets:
        return ()
    terms = [_terms(item, case.inputs.names) for item in sets]
    needed = list(dict.fromkeys(members for each in terms for members in each))
    signs = np.array([[each.get(members, 0) for members in needed] for each in terms])

    def question(at: Integrand) -> Arrays:
        return {"indices": signs @ explained(at, [at.places(members) for members in needed])}

    found = yield from integrating(case, question, "measuring sets of inputs", _SET_SIZES, signed={"indices"})
    least = [-1 if item.kind == "interaction" and case.inputs.blocks else 0 for item in sets]
    draws = np.clip(found["indices"], least, 1).T
    return tuple(item.model_copy(update={"sobol": by_mean(own)}) for item, own in zip(sets, draws, strict=True))


def _terms(item: SetResult, names: tuple[str, ...]) -> dict[frozenset[int], int]:
    """Write a set's index as a signed sum of the shares that some sets explain."""
    members, given = (frozenset(map(names.index, each)) for each in (item.inputs, item.given))
    lesser = [frozenset([j]) for j in members] if item.kind == "interaction" else [given]
    return {members | given: 1} | dict.fromkeys(lesser, -1)
