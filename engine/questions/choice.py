"""The options of a decision, as the settings name them, and the summary of its draws."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.answers import Decision, Learning, OptionResult
from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic
from engine.errors import InputError
from engine.questions.events import NUMBER
from engine.questions.summaries import by_mean
from engine.runs.kinds import is_constant
from engine.runs.sample import Sample
from engine.runs.table import Table
from engine.study import Settings
from engine.wording import listed, quoted

_NUMBER = re.compile(rf"[-+]?{NUMBER.pattern}")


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
    def of(cls, settings: Settings, table: Table, samples: Sequence[Sample]) -> Choice:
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
        worth = list(self._learning(np.minimum(draws["evppi"], draws["evpi"][:, None])))
        best = means.mean(axis=0).argmax()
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
