"""Judges whether an input matters, and words the reason, from the evidence of either route."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.estimates import Verdict
from engine.wording import listed

SURE = 0.95

REASONS = {
    "fixes_output": "As far as the runs show, {it} fixes the output exactly, so its MI is unbounded.",
    "shares_information": "{It} depends on other inputs and shares their information: once they are known, its "
    "overall effect is next to zero.",
    "interaction": "Alone {it} tells little: it acts through {interactions}.",
    "idle": "Changed alone, {it} never changed the output in any pair of runs.",
    "too_few_draws": "The runs hold too few independent values of {it} to measure without a model.",
    "unexplained": "The runs vary with {it} in a way that the fit does not capture, so it may matter.",
    "confounded": "Other inputs all but fix {it}, so its effect cannot be told from theirs.",
    "chains_apart": "{It} shows no effect so far, but the chains disagree, and may all be missing one.",
    "sets_count": "The output is a ratio of two counts, and {it} changes the lower one, and so the values that the "
    "output can take. Only the upper end of its MI counts that.",
    "disputed": "The model finds nothing in {it}, but the direct estimate does.",
}


class Evidence(NamedTuple):
    """What is known of one input."""

    matters: bool | None  # whether its MI or its overall effect exceeds the threshold; None if that is not sure
    alone: bool = False  # its MI does
    in_all: bool = False  # its overall effect does
    partners: tuple[str, ...] = ()  # the inputs that it is seen to interact with
    dependent: bool = False  # on other inputs
    blind: bool = False  # the runs could not have shown its effect
    # Each of these is the reason of the same name.
    fixes_output: bool = False
    idle: bool = False
    too_few_draws: bool = False
    unexplained: bool = False
    confounded: bool = False
    chains_apart: bool = False
    disputed: bool = False
    sets_count: bool = False


def surely(chance: float | np.floating) -> bool | None:
    """Turn a posterior chance into yes, no, or None if neither is sure."""
    return False if chance <= 1 - SURE else True if chance >= SURE else None


def judge(evidence: Evidence) -> tuple[Verdict, str]:
    """Give the verdict, and the code of its reason if it needs one. Negligible must be earned."""
    if evidence.fixes_output:
        return "influential", "fixes_output"
    if evidence.matters:
        if evidence.dependent and not evidence.in_all:
            return "influential", "shares_information"
        return "influential", "" if evidence.alone else "interaction"
    small = evidence.matters is False
    if small and evidence.idle and not evidence.disputed:
        return "negligible", "idle"
    doubts = {
        "too_few_draws": evidence.too_few_draws,
        "unexplained": evidence.unexplained,
        "confounded": evidence.confounded,
        "chains_apart": small and evidence.chains_apart,
        "disputed": small and evidence.disputed,
        "sets_count": evidence.sets_count,
    }
    reason = next((reason for reason, holds in doubts.items() if holds), "")
    return "negligible" if small and not (reason or evidence.blind) else "unresolved", reason


def explain(reason: str, partners: Sequence[str] = (), names: Sequence[str] = ()) -> str:
    """Word a reason, about the named inputs or else about "it"."""
    subject = f"each of {listed(names)}" if len(names) > 1 else names[0] if names else "it"
    opening = subject if len(names) == 1 else subject[0].upper() + subject[1:]
    unnamed = "interactions, or shows once other inputs are known"
    interactions = f"its interaction with {listed(partners)}" if partners else unnamed
    return REASONS[reason].format(it=subject, It=opening, interactions=interactions)


def rank_probabilities(draws: Array, rng: np.random.Generator) -> Array:
    """Count each input's chances (a row) of being first, second, ... in draws (draws, inputs). Ties fall at random."""
    count, inputs = draws.shape
    ranks = np.argsort(np.lexsort((rng.random(draws.shape), -draws)), axis=1)
    return np.array([np.bincount(column, minlength=inputs) for column in ranks.T]) / count
