"""What one output's numbers say, in sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.estimates import InputResult
from engine.measures.verdicts import SURE, explain
from engine.output import OutputResult
from engine.runs.failures import FAILURE
from engine.wording import listed
from guiapp.findings.numbers import interval, number, percent
from guiapp.findings.order import influential, ranked, size

_PROBABLE = 0.75
_MOST_NOTES = 4


class Finding(NamedTuple):
    text: str
    warning: bool = False


def output_findings(output: OutputResult, threshold: float) -> list[Finding]:
    """Say in sentences what one output's numbers show.

    Parameters
    ----------
    output
        One of a result's `outputs`.
    threshold
        The request's threshold, in nats.

    Returns
    -------
    list[Finding]
        The warnings, then the `headline`, then the rest. Each has its `text`, and says whether it is a `warning`.
    """
    sentences = [
        headline(output),
        *_sizes(output),
        *_ways(output, threshold),
        *_lesser_inputs(output, threshold),
        *noise(output),
    ]
    return [Finding(text, warning=True) for text in output.warnings] + [Finding(text) for text in sentences]


def subject(output: OutputResult) -> str:
    """Name an output as a sentence would."""
    return "whether a run fails" if output.name == FAILURE else output.name


def headline(output: OutputResult) -> str:
    """State the main finding, such as "Tp and Vp matter most for drift and cannot be told apart."."""
    matter, first, name = influential(output), leaders(output), subject(output)
    if not matter:
        if all(each.verdict == "negligible" for each in output.inputs):
            return f"No input has an effect of practical size on {name}."
        return f"These runs do not show that any input shapes {name}."
    if not first:
        return f"No input is shown to shape {name} alone, but {_say(matter, 'matters', 'matter')} in combination."
    if first[0].measures["mi"].unbounded:
        return f"{_say(first, 'fixes', 'each fix')} {name} exactly."
    if len(output.inputs) == 1:
        return f"{first[0].name} shapes {name}."
    if len(matter) == 1:
        return f"{first[0].name} is the only input shown to shape {name}."
    chance = first[0].rank_probabilities[0]
    if chance >= SURE:
        return f"{first[0].name} matters most for {name}."
    if chance < _PROBABLE and len(first) > 1:
        return f"{_names([each for each in matter if each in first])} matter most for {name} and cannot be told apart."
    rivals = f", closely followed by {_names(first[1:])}" if first[1:] else ""
    return f"{first[0].name} is the likeliest to matter most for {name} (a chance of {percent(chance)}){rivals}."


def leaders(output: OutputResult) -> list[InputResult]:
    """The fewest inputs among which the first surely is, of those that are influential alone."""
    alone = _influential_alone(output)
    if decisive := [each for each in alone if each.measures["mi"].unbounded]:
        return decisive
    alone.sort(key=lambda each: -each.rank_probabilities[0])
    alone[1:] = [each for each in alone[1:] if each.rank_probabilities[0] > 0]
    chances = np.cumsum([each.rank_probabilities[0] for each in alone])
    return alone[: int(np.searchsorted(chances, SURE * chances.max(initial=0))) + 1]


def _influential_alone(output: OutputResult) -> list[InputResult]:
    return [each for each in influential(output) if each.reason != "interaction"]


def _sizes(output: OutputResult) -> Iterator[str]:
    first = leaders(output)
    for each in [each for each in ranked(output) if each in first[:2]]:
        mi, share = each.measures["mi"], each.measures["first_order"].estimate
        if not mi.unbounded:
            variance = "" if share is None else f", and alone it explains {percent(share)} of the variance"
            amount = interval(mi, scale=output.threshold_scale)
            yield f"The mutual information of {each.name} is {amount} nats{variance}."
    if first and (others := [each for each in influential(output) if each not in first]):
        yield f"{_say(others, 'also matters', 'also matter')}."


def _ways(output: OutputResult, threshold: float) -> Iterator[str]:
    """How the influential inputs act, where it is not the plain way."""
    by_reason: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for each in ranked(output):
        if each.reason and not each.measures["mi"].unbounded:  # the headline says that
            by_reason.setdefault((each.reason, each.partners), []).append(each.name)
    for (reason, partners), names in list(by_reason.items())[:_MOST_NOTES]:
        yield explain(reason, partners, names)
    if hidden := list(filter(_beyond_the_mean, _influential_alone(output))):
        yield f"{_say(hidden, 'shapes', 'shape')} the distribution far more than a share of the variance would suggest."
    least = threshold * output.threshold_scale
    pairs = [item for item in output.sets if item.kind == "interaction" and (item.mi.low or 0) > least]
    if pairs:
        pair = max(pairs, key=lambda item: size(item.mi))
        yield f"The strongest interaction is between {listed(pair.inputs)}: {interval(pair.mi)} nats."


def _beyond_the_mean(each: InputResult) -> bool:
    """Whether an input explains far less of the variance than its MI would mean if all were normal."""
    least, share = each.measures["mi"].low or 0, each.measures["first_order"].high
    return share is not None and least > 0.03 and share < (1 - np.exp(-2 * least)) / 2


def _lesser_inputs(output: OutputResult, threshold: float) -> Iterator[str]:
    threshold *= output.threshold_scale
    unresolved = [each for each in ranked(output) if each.verdict == "unresolved" and not each.reason]
    slight = [each for each in unresolved if (high := each.measures["mi"].high) is not None and high < threshold]
    if doubtful := [each for each in unresolved if each not in slight]:
        yield f"The runs are too few to tell whether {_say(doubtful, 'matters', 'matter')}."
    if slight:
        yield f"{_say(slight, 'tells', 'each tell')} little alone, but an effect in combination is not ruled out."
    if small := [each for each in ranked(output) if each.verdict == "negligible"]:
        yield (
            f"{_say(small, 'is', 'are each')} negligible: the overall effect, which includes interactions, is under "
            f"{number(threshold)} nats."
        )


def noise(output: OutputResult) -> Iterator[str]:
    """Say how much of the variance is noise.

    The direct route may give only an upper limit, which says nothing when it is near the whole.
    """
    share, direct = output.noise_share.estimate if output.noise_share else None, output.is_direct
    if share is not None and not (direct and share > 0.9):
        about = f"{'up to' if direct else 'about'} {percent(share)}"
        amount = about if 0.005 < share < 0.995 else "next to none" if share < 0.5 else "nearly all"
        rest = f"unexplained: not all of it is noise, since it varies with {listed(output.unexplained)}"
        yield f"With every input known, {amount} of the variance remains {rest if output.unexplained else 'as noise'}."


def _names(inputs: Sequence[InputResult]) -> str:
    return listed([each.name for each in inputs])


def _say(inputs: Sequence[InputResult], singular: str, plural: str) -> str:
    return f"{_names(inputs)} {singular if len(inputs) == 1 else plural}"
