"""Finding a good place for a chain to start. Nothing here need keep the posterior: it is all warm-up.

The sampler readily drops what is not needed, but is slow to find an interaction with no main effects or a second
regime. So these are tried on purpose, and kept if they pay.
"""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from scipy.special import logit

from engine.arrays import Array, Arrays
from engine.models.adaptive.hints import hinted_terms, new_term
from engine.models.adaptive.kernels.layout import RAMP, SHARED
from engine.models.adaptive.sweeper import Sweeper

_merit_of = itemgetter(0)
_MOVES, _HINTED_ROUNDS = 45, 8
_PRICE = 2.0  # of a parameter, in mean log-likelihood


def search(sweeper: Sweeper, warp: int, rng: np.random.Generator) -> Arrays:
    """The best of a plain regression, the same cut in two, and a mixture of plain lines. `warp` is a likely one."""
    plain = max((_settle(sweeper, sweeper.blank(each), rng, rounds=4) for each in sorted({0, warp})), key=_merit_of)
    if sweeper.regimes == 1:
        return plain[1]
    blank = sweeper.blank(0) | {
        "assignments": np.full(sweeper.runs, sweeper.data.spikes),
        "residuals": _latent(sweeper),
    }
    mixtures = (_settle(sweeper, _split(state), rng, rounds=6) for state in (blank, plain[1]))
    return max(plain, *mixtures, key=_merit_of)[1]


def grow(sweeper: Sweeper, state: Arrays, rng: np.random.Generator) -> Arrays:
    """Add promising terms, and try one more component."""
    best = _settle(sweeper, state, rng, rounds=2)
    if best[1]["scalars"]["component_count"][0] < len(state["components"]):
        best = max(best, _settle(sweeper, _split(best[1]), rng, rounds=3), key=_merit_of)
    return best[1]


def pursue(sweeper: Sweeper, state: Arrays, sets: Sequence[tuple[int, ...]], rng: np.random.Generator) -> Arrays:
    """The better of this state, and one grown with terms in these sets of inputs.

    That one starts as a plain regression, since a mixture may have taken the structure for noise of an odd shape.
    """
    hinted = _settle(sweeper, sweeper.blank(0), rng, rounds=2)[1]
    for _ in range(_HINTED_ROUNDS):
        terms = [term for members in sets for term in hinted_terms(sweeper.data, hinted["residuals"], members)]
        if not sum(_add(hinted, term) for term in terms):
            break
        hinted = sweeper.advance(hinted, rng, 12, 3 * _MOVES)
    return best_of(sweeper, (state, grow(sweeper, hinted, rng)), rng)


def best_of(sweeper: Sweeper, rivals: Sequence[Arrays], rng: np.random.Generator) -> Arrays:
    return max((_settle(sweeper, each, rng, rounds=1) for each in rivals), key=_merit_of)[1]


def _merit(state: Arrays) -> float:
    """The log-likelihood, less a price for each parameter."""
    now = state["scalars"][0]
    parameters = 0.5 * now["trend_count"] + now["link_count"] + 3 * now["component_count"]
    return float(now["log_likelihood"] - _PRICE * parameters)


def _settle(sweeper: Sweeper, state: Arrays, rng: np.random.Generator, rounds: int) -> tuple[float, Arrays]:
    for _ in range(rounds):
        state = _scout(sweeper, sweeper.advance(state, rng, 10, _MOVES))
    merits = []
    for _ in range(4):
        state = sweeper.advance(state, rng, 3, _MOVES)
        merits.append(_merit(state))
    return float(np.mean(merits)), state


def _latent(sweeper: Sweeper) -> Array:
    knots, data = sweeper.warps.values[0], sweeper.data
    return knots[data.segments] + data.fractions * np.diff(knots)[data.segments]


def _split(state: Arrays) -> Arrays:
    """Cut the last component in two at its mean residual."""
    state = {name: values.copy() for name, values in state.items()}
    now, components = state["scalars"][0], state["components"]
    k = now["component_count"] - 1
    residuals = state["residuals"][state["assignments"] == k]
    if len(residuals) < 10 or k + 1 == len(components):
        return state
    upper = residuals > residuals.mean()
    scale, mean = np.exp(components["log_scale"][k]), components["mean"][k]
    if upper.any():
        for index, side in (k, residuals[upper]), (k + 1, residuals[~upper]):
            spread = scale * (side.std() + 0.1)
            components[index] = mean + scale * side.mean(), np.log(spread), logit(upper.mean())
        now["component_count"] += 1
    return state


def _scout(sweeper: Sweeper, state: Arrays) -> Arrays:
    """Add the functions, and the products of two, that best match the residuals."""
    inputs, functions, columns = sweeper.scouts
    residuals = np.clip(state["residuals"][: columns.shape[1]], -3, 3).astype(np.float32)
    scores = (columns * residuals) @ columns.T / (np.sqrt(len(residuals)) * residuals.std() + 1e-9)
    scores[inputs[:, None] >= inputs] = 0
    needed = np.sqrt(2 * np.log(scores.size)) + 0.5
    for a, b in zip(*np.unravel_index(np.argsort(-abs(scores), axis=None)[:3], scores.shape), strict=True):
        factors = [(inputs[c], functions[c]) for c in (a, b) if inputs[c] >= 0]
        if abs(scores[a, b]) > needed:
            _add(state, new_term(factors))
    return state


def _add(state: Arrays, term: Array) -> bool:
    """Append a shared term, unless the trend is full or has it already."""
    now, order = state["scalars"][0], term["order"]

    def factors(each: Array) -> set[tuple[int, int, float]]:
        centres = np.where(each["function"] == RAMP, each["centre"], 0)
        return set(zip(each["input"][:order], each["function"], centres, strict=False))

    terms = state["trend"][: now["trend_count"]]
    known = any(
        factors(each) == factors(term) for each in terms[(terms["owner"] == SHARED) & (terms["order"] == order)]
    )
    if known or len(terms) >= len(state["trend"]) - 1:
        return False
    state["trend"][len(terms)] = term
    now["trend_count"] += 1
    return True
