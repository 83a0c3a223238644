"""Which option is best, and what it is worth to learn an input before choosing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.answers import Decision
from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic, note, warning
from engine.fitting.problem import Problem
from engine.fitting.rounds import Rounds
from engine.jobs import Job
from engine.measures.posterior.moments import Scale, moments
from engine.questions.choice import Choice
from engine.questions.fitted import Fitted
from engine.questions.integration import Case, Integrand, integrating
from engine.runs.kinds import is_constant, with_kind
from engine.runs.sample import Sample

_SIZES, _OUTER, _INNER = (1024, 8192), (32, 256), (32, 128)
_SHARED_NOISE = 0.5  # the correlation of two options' residuals beyond which their difference is modelled instead
_DIFFERENCES = note(
    "differences_modelled",
    "The options share much of their noise, so their differences from the first were modelled for this decision.",
)


def deciding(choice: Choice, fits: Mapping[str, Fitted]) -> Job[Decision]:
    """Decide from the fits of the options, by their outputs' names."""
    first, *others = (fits[sample.output.name] for sample in choice.samples)
    relative, told = _share_noise([first, *others]), list[Diagnostic]()
    if relative:
        others, told = yield from _fitting_differences(first, others)
    case = Case(first, first.problem.inputs, tuple(others))
    centre, unit, _ = case.scales[0]
    constants = np.array([[np.nan if isinstance(each, Sample) else each] for each in choice.options.values()])

    def benefits(at: Integrand, *points: Array) -> Array:
        own = [at.moments(at.mixture(*points, output=n), n)[0] for n in range(len(case.scales))]
        values = np.array([scale.restored(means) for scale, means in zip(case.scales, own, strict=True)])
        values[1:] += relative * values[0]
        found = np.repeat(constants, values.shape[1], axis=1)
        found[np.isnan(constants[:, 0])] = values
        return (found - centre) / unit

    def question(at: Integrand) -> Arrays:
        everything, outer, inner = benefits(at, at.x), _OUTER[at.is_fine], _INNER[at.is_fine]
        means, known, worth = everything.mean(axis=1), at.x[:: len(at.x) // outer], []
        for _, members in choice.learning:
            given = means[:, None]
            if places := at.places(members):
                given = benefits(at, at.around(places, known, inner)).reshape(len(means), outer, -1).mean(axis=2)
            worth.append(_gain(given - given.mean(axis=1, keepdims=True) + means[:, None]))
        chances = np.bincount(everything.argmax(axis=0), minlength=len(means)) / everything.shape[1]
        return {"means": means, "chances": chances, "evpi": np.array(_gain(everything)), "evppi": np.array(worth)}

    draws = yield from integrating(case, question, "weighing the options", _SIZES, signed={"means", "chances"})
    means = np.where(np.isnan(constants.T), centre + unit * draws["means"], constants.T)
    scaled = {"means": means, "evpi": unit * draws["evpi"], "evppi": unit * draws["evppi"]}
    return choice.decision(draws | scaled, told)


def _gain(benefits: Array) -> float:
    """Give what choosing at each point (options, points) gains over choosing once."""
    return float(np.mean(benefits.max(axis=0) - benefits[benefits.mean(axis=1).argmax()]))


def _share_noise(fits: Sequence[Fitted]) -> bool:
    """Tell whether the options' noise moves together, so that separate fits would each err by more than they differ."""
    first = fits[0].sample
    if len(fits) < 2 or any(not np.array_equal(each.sample.numbers, first.numbers) for each in fits):
        return False
    if any(is_constant(each.sample.y - first.y) for each in fits[1:]):
        return False
    residuals = [_residuals(each) for each in fits]
    return any(np.corrcoef(pair)[0, 1] > _SHARED_NOISE for pair in combinations(residuals, 2))


def _residuals(fitted: Fitted) -> Array:
    sample, scale = fitted.sample, Scale.of(fitted.sample.y, clipped=True)
    rows = slice(None, None, 1 + len(sample.y) // 2000)
    means = [moments(each.law.mixture(sample.x[rows]), each.law.warp, scale)[0] for each in fitted.beliefs[::8]]
    return (sample.y[rows] - scale.centre) / scale.unit - np.mean(means, axis=0)


def _fitting_differences(first: Fitted, others: Sequence[Fitted]) -> Job[tuple[list[Fitted], list[Diagnostic]]]:
    found, told = [], [_DIFFERENCES]
    for each in (other.sample for other in others):
        name = f"{each.output.name} − {first.sample.output.name}"
        column = with_kind(replace(each.output, name=name, values=each.y - first.sample.y))
        rounds = Rounds(Problem(each.with_output(column), first.problem.settings))
        yield from rounds.run()
        found.append(Fitted(rounds.problem, rounds.fit))
        if rounds.unsettled.any():
            told.append(warning("not_converged", f"The chains of {name} have not converged. Raise the effort."))
    return found, told
