"""Whether the result would change with other priors, or did change as the runs grew in number."""

from collections.abc import Sequence

import numpy as np

from engine.designs.labels import group_count
from engine.diagnostics import Diagnostic, note, warning
from engine.errors import InputError
from engine.exploring.refitting import analysing_variants, constant_columns, subset
from engine.fitting.checks import judge_held_out
from engine.jobs import Job
from engine.output import OutputResult
from engine.rechecks import Rechecks, Variant
from engine.runs.sample import Sample
from engine.study import Settings
from engine.wording import listed

_ANOTHER_SEED = "Another seed"
_TRIFLE = 0.003  # nats
_FEWEST_POINTS, _HALVINGS = 30, 4


def rival_priors(sample: Sample, settings: Settings) -> dict[str, Settings]:
    """Each part of the prior made four times weaker and stronger. Another seed shows what chance alone does."""
    if settings.is_direct:
        raise InputError("The direct route has no priors to vary. Choose a model.")
    changes: dict[str, dict[str, object]] = {_ANOTHER_SEED: {"seed": settings.seed + 1}}
    for model in settings.method.parts:
        rivals = model.rivals(getattr(settings, model.name), sample) if model.rivals else {}
        changes |= {name: {model.name: priors} for name, priors in rivals.items()}
    return {name: settings.changed(change) for name, change in changes.items()}


def varying_priors(sample: Sample, settings: Settings) -> Job[list[Variant]]:
    """Analyse one output again with another seed, and with each part of the prior four times weaker and stronger.

    Parameters
    ----------
    sample
        The runs of one output, as from `select`.
    settings
        The settings to depart from. Each fit is shortened to two chains, two rounds at most and the default measures.

    Returns
    -------
    Job[list[Variant]]
        A job that ends in the `name` and `result` of each analysis.

    Raises
    ------
    InputError
        On the direct route, which has no priors.
    """
    rivals = rival_priors(sample, settings)
    return (yield from analysing_variants([(name, sample, rival) for name, rival in rivals.items()]))


def varying_runs(sample: Sample, settings: Settings) -> Job[list[Variant]]:
    """Analyse half the design's blocks, a quarter, and so on, to see whether the result has settled.

    Parameters
    ----------
    sample
        The runs of one output, as from `select`.
    settings
        How to analyse them. Each fit is shortened to two chains, two rounds at most and the default measures.

    Returns
    -------
    Job[list[Variant]]
        A job that ends in the `name` and `result` of up to four analyses, smallest first. Each holds the runs of those
        before it.

    Raises
    ------
    InputError
        If there are too few runs to leave half out.
    """
    points, blocks = group_count(sample.points), group_count(sample.design.blocks)
    places = np.random.default_rng(settings.seed).permutation(blocks)[sample.design.blocks]
    sizes = [blocks >> n for n in range(_HALVINGS, 0, -1) if points >> n >= _FEWEST_POINTS and blocks >> n > 1]
    parts = [part for size in sizes if not constant_columns(part := subset(sample, places < size))]
    if not parts:
        raise InputError(
            f"There are too few runs to leave half out. This needs {2 * _FEWEST_POINTS} distinct input points, "
            "with every column varying in each half."
        )
    return (yield from analysing_variants([(f"{len(part.y):,} runs", part, settings) for part in parts]))


def moved(before: OutputResult, after: OutputResult) -> list[str]:
    """The inputs whose later MI lies outside the earlier interval, by more than a trifle."""
    found = []
    for old, new in zip(before.inputs, after.inputs, strict=True):
        was, now = old.measures["mi"], new.measures["mi"]
        low, high, value = np.array([was.low, was.high, now.estimate], float)
        if value < low - _TRIFLE or value > high + _TRIFLE or was.unbounded != now.unbounded:
            found.append(old.name)
    return found


def reversed_verdicts(before: OutputResult, after: OutputResult) -> list[str]:
    """The inputs that one result calls influential and the other negligible."""
    pairs = zip(before.inputs, after.inputs, strict=True)
    return [old.name for old, new in pairs if {old.verdict, new.verdict} == {"influential", "negligible"}]


def judge_priors(output: OutputResult, variants: Sequence[Variant]) -> Diagnostic:
    """Tell whether the results of `varying_priors` bear out an analysis's."""
    changed = {name: inputs for name, result in variants if (inputs := _changes(output, result))}
    if not changed:
        text = "Under every prior tried, each input's MI stays within its interval and no verdict is reversed."
        return note("robust_to_priors", text)
    affected = listed(dict.fromkeys(name for names in changed.values() for name in names))
    chance = " Another seed changes it too, so run the chains for longer first." * (_ANOTHER_SEED in changed)
    text = f"The result for {affected} changes under: {listed([name.lower() for name in changed])}.{chance}"
    return warning("sensitive_to_priors", text)


def judge_runs(output: OutputResult, variants: Sequence[Variant]) -> Diagnostic:
    """Tell whether an analysis's result had settled by the last of `varying_runs`."""
    name, half = variants[-1]
    if inputs := _changes(half, output):
        text = f"The result for {listed(inputs)} has moved since {name}, so more runs may move it again."
        return warning("still_moving", text)
    return note("settled", f"Each input's MI still lies within the interval that {name} gave.")


def judge_rechecks(output: OutputResult, found: Rechecks | None) -> list[Diagnostic]:
    """Tell what all the checks that were run say of an analysis."""
    found = found or Rechecks()
    return [
        *(judge_held_out(found.held_out.checks) if found.held_out else ()),
        *([judge_priors(output, found.other_priors)] if found.other_priors else ()),
        *([judge_runs(output, found.fewer_runs)] if found.fewer_runs else ()),
    ]


def _changes(before: OutputResult, after: OutputResult) -> list[str]:
    return list(dict.fromkeys([*reversed_verdicts(before, after), *moved(before, after)]))
