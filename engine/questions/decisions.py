"""Which option is best, and what it is worth to learn an input before choosing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.answers import Decision, Learning, OptionResult
from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic, note
from engine.errors import InputError
from engine.fitting.problem import Problem
from engine.fitting.rounds import Rounds
from engine.jobs import Job
from engine.measures.posterior.moments import Scale, moments
from engine.questions.events import NUMBER
from engine.questions.fitted import Fitted
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.summaries import by_mean
from engine.runs.kinds import is_constant, with_kind
from engine.runs.sample import Sample
from engine.runs.table import Table
from engine.study import Settings
from engine.wording import listed, quoted

_SIZES, _OUTER, _INNER = (1024, 8192), (32, 256), (32, 128)
_NUMBER = re.compile(rf"[-+]?{NUMBER.pattern}")
_SHARED_NOISE = 0.5  # the correlation of two options' residuals beyond which their difference is modelled instead
_DIFFERENCES = note(
    "differences_modelled",
    "The options share much of their noise, so their differences from the first were modelled for this decision.",
)


def constant_options(names: Sequence[str], table: Table) -> dict[str, float]:
    """Give the net benefit of each option that is a number, or a column with one value."""
    found = {}
    for name in names:
        if name not in table and _NUMBER.fullmatch(name) and np.isfinite(float(name)):
            found[name] = float(name)
        elif (column := table[name]).levels:
            raise InputError(f"The option {quoted(name)} holds categories, but a net benefit is a number.")
        elif is_constant(column.values):
            found[name] = float(column.values[np.isfinite(column.values)][0])
    return found


@dataclass(frozen=True, eq=False)
class Choice:
    """The options by name, each a constant or a sample, and the inputs or groups that could be learned."""

    options: dict[str, float | Sample]
    learning: list[tuple[str, list[int]]]
    costs: Mapping[str, float]

    @classmethod
    def of(cls, settings: Settings, table: Table, samples: Sequence[Sample]) -> "Choice":
        names, costs = settings.questions.options, settings.questions.costs
        constants, by_name = constant_options(names, table), {sample.output.name: sample for sample in samples}
        if missing := [name for name in names if name not in constants and table[name].name not in by_name]:
            raise InputError(f"The option {quoted(missing[0])} is not analysed. Choose it as an output.", "output")
        options = {name: constants[name] if name in constants else by_name[table[name].name] for name in names}
        if not (varying := [each for each in options.values() if isinstance(each, Sample)]):
            raise InputError("Every option is constant, so no input bears on the choice.")
        if len({tuple((c.name, c.levels) for c in each.inputs) for each in varying}) > 1:
            raise InputError("The options lack values in different runs, which leaves them different inputs.", "where")
        inputs, groups = varying[0].names, settings.request.groups
        if unknown := [name for name in costs if name not in (*inputs, *groups)]:
            raise InputError(
                f"There is a cost for {quoted(unknown[0])}, which is none of {listed([*inputs, *groups], 30)}."
            )
        settings.request.sets(inputs)
        sets = [(name, [name]) for name in inputs] + list(groups.items())
        return cls(options, [(name, [inputs.index(each) for each in members]) for name, members in sets], costs)

    @property
    def samples(self) -> list[Sample]:
        return [each for each in self.options.values() if isinstance(each, Sample)]

    def decision(self, draws: Arrays, diagnostics: Sequence[Diagnostic]) -> Decision:
        """Summarise draws of the options' "means" and "chances", of the "evpi", and of each "evppi"."""
        means, count = draws["means"], len(self.samples[0].inputs)
        options = [
            OptionResult(name=name, mean=by_mean(mean), chance=by_mean(np.clip(chance, 0, 1)))
            for name, mean, chance in zip(self.options, means.T, draws["chances"].T, strict=True)
        ]
        worth, best = (
            list(self._learning(np.minimum(draws["evppi"], draws["evpi"][:, None]))),
            means.mean(axis=0).argmax(),
        )
        return Decision(
            best=options[best].name,
            sure=np.mean(means.argmax(axis=1) == best),
            chance=options[best].chance,
            options=options,
            evpi=by_mean(draws["evpi"]),
            inputs=worth[:count],
            sets=worth[count:],
            diagnostics=diagnostics,
        )

    def _learning(self, draws: Array) -> Iterator[Learning]:
        for (name, _), own in zip(self.learning, draws.T, strict=True):
            cost = self.costs.get(name)
            yield Learning(name=name, evppi=by_mean(own), cost=cost, net=None if cost is None else by_mean(own - cost))


def deciding(choice: Choice, fits: Mapping[str, Fitted]) -> Job[Decision]:
    """Decide from the fits of the options, by their outputs' names."""
    first, *others = (fits[sample.output.name] for sample in choice.samples)
    relative = _share_noise([first, *others])
    if relative:
        others = yield from _fitting_differences(first, others)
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
        for places in (at.places(members) for _, members in choice.learning):
            given = (
                benefits(at, at.around(places, known, inner)).reshape(len(means), outer, -1).mean(axis=2)
                if places
                else means[:, None]
            )
            worth.append(_gain(given - given.mean(axis=1, keepdims=True) + means[:, None]))
        chances = np.bincount(everything.argmax(axis=0), minlength=len(means)) / everything.shape[1]
        return {"means": means, "chances": chances, "evpi": np.array(_gain(everything)), "evppi": np.array(worth)}

    draws = yield from integrating(case, question, "weighing the options", _SIZES, signed={"means", "chances"})
    means = np.where(np.isnan(constants.T), centre + unit * draws["means"], constants.T)
    scaled = {"means": means, "evpi": unit * draws["evpi"], "evppi": unit * draws["evppi"]}
    return choice.decision(draws | scaled, [_DIFFERENCES] * relative)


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


def _fitting_differences(first: Fitted, others: Sequence[Fitted]) -> Job[list[Fitted]]:
    found = []
    for each in (other.sample for other in others):
        name = f"{each.output.name} − {first.sample.output.name}"
        column = with_kind(replace(each.output, name=name, values=each.y - first.sample.y))
        rounds = Rounds(Problem(each.with_output(column), first.problem.settings))
        yield from rounds.run()
        found.append(Fitted(rounds.problem, rounds.fit))
    return found
