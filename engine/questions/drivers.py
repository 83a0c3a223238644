"""What each input tells of an event, alone and in all."""

import numpy as np
from scipy.special import entr

from engine.arrays import Array, Arrays
from engine.estimates import InputResult
from engine.measures.verdicts import Evidence, explain, judge, rank_probabilities, surely
from engine.questions.classes import Classes
from engine.questions.integration import Case, Integrand
from engine.questions.kernels.events import class_sums
from engine.questions.rarity import Target
from engine.questions.summaries import by_mean

_PAIRS = slice(None, None, 16)
_MEASURES = "mi", "first_order", "sobol_total"
_DOUBTS = "unexplained", "confounded", "chains_apart", "disputed"


def _entropy(chance: Array) -> Array:
    chance = np.clip(chance, 0, 1)
    return entr(chance) + entr(1 - chance)


def measured(at: Integrand, target: Target, classes: list[Classes]) -> Arrays:
    """Measure one draw. The event is the rarer one, which has the same measures as its opposite."""
    count, places = len(at.x), range(len(at.relevant))
    moved = [at.keeping(set(places) - {place}, _PAIRS) for place in at.used.tolist()]
    chances, others = np.split(at.belief.chances(target.rare, at.mixture(at.x, *moved)), [count])
    chance, x = at.weights @ chances, np.ascontiguousarray(at.x.T)
    masses, sums = class_sums(x, classes[0].edges[at.relevant], at.weights, chances)
    along = sums.sum(axis=0) / np.maximum(masses.sum(axis=0), 1e-300)
    if at.is_fine:
        masses, sums = class_sums(x, classes[1].edges[at.relevant], at.weights, chances)
    after = np.tile(chances[_PAIRS], (len(places), 1))
    after[at.used] = others.reshape(len(moved), after.shape[1])
    found = _alone(masses, sums) | _in_all(chances[_PAIRS], after, at.weights[_PAIRS])
    shared = {"chance": chance, "profiles": at.by_input(along, chance)}
    return {key: at.by_input(values) for key, values in found.items()} | shared


def _alone(masses: Array, sums: Array) -> Arrays:
    """Give the shares of the event's entropy and variance that each input explains, from the sums in its classes.

    The cloud's error adds twice as much to each half as to the whole, and so is taken out.
    """
    masses, sums = (np.concatenate([part.sum(axis=0)[None], part]) for part in (masses, sums))
    within, shares = sums / np.maximum(masses, 1e-300), masses / masses.sum(axis=2, keepdims=True)
    chance = np.clip((shares * within).sum(axis=2), 1e-300, 1 - 1e-16)
    found = {
        "information": 1 - (shares * _entropy(within)).sum(axis=2) / _entropy(chance),
        "first_order": (shares * (within - chance[..., None]) ** 2).sum(axis=2) / (chance * (1 - chance)),
    }
    return {key: np.clip(2 * each[0] - each[1:].mean(axis=0), 0, 1) * sums[0].any() for key, each in found.items()}


def _in_all(own: Array, moved: Array, weights: Array) -> Arrays:
    """Give the same shares in all, from pairs of points that differ in one input.

    Only the first of a pair is aimed, so a pair counts as far as the event is on that side.
    """
    chance = float(np.clip(weights @ own / weights.sum(), 1e-300, 1 - 1e-16))
    shares = 2 * weights / weights.sum() * own / np.maximum(own + moved, 1e-300)
    apart = 2 * _entropy((own + moved) / 2) - _entropy(own) - _entropy(moved)
    return {
        "sobol_total": np.minimum((shares * (own - moved) ** 2).sum(axis=1) / (2 * chance * (1 - chance)), 1),
        "information_in_all": np.maximum((shares * apart).sum(axis=1), 0) / _entropy(np.array(chance)),
    }


def judged(case: Case, found: Arrays, ranked: tuple[InputResult, ...]) -> tuple[InputResult, ...]:
    """Judge the inputs as for a yes/no output: against the threshold's share of one bit, taken of the entropy."""
    least, blocks = case.fitted.problem.settings.request.threshold / np.log(2), set().union(*case.inputs.blocks)
    draws = {key: np.minimum(values, 1) for key, values in found.items()}
    draws["mi"] = draws["information"] * _entropy(found["chance"])[:, None]
    ranks, results = rank_probabilities(draws["mi"], case.fitted.stream()), []
    is_blind = case.fitted.problem.grounds.design.kind == "one_at_a_time" or not found["chance"].any()
    for j, whole in enumerate(ranked):
        alone, in_all = (draws[key][:, j] > least for key in ("information", "information_in_all"))
        chance, doubts = np.mean(alone | in_all), {name: True for name in _DOUBTS if whole.reason == name}
        evidence = Evidence(
            surely(chance), alone.mean() >= 0.5, in_all.mean() >= 0.5, (), j in blocks, is_blind, **doubts
        )
        verdict, reason = judge(evidence)
        measures = {key: by_mean(draws[key][:, j]) for key in _MEASURES}
        why = {"reason": reason, "note": reason and explain(reason), "rank_probabilities": ranks[j].tolist()}
        results.append(InputResult(name=whole.name, verdict=verdict, measures=measures, **why))
    return tuple(results)
