"""The answers to the questions that follow a ranking, as a table with every digit."""

from collections.abc import Iterator, Sequence

from engine.answers import Decision, LimitResult, Statistics
from engine.estimates import Estimate, InputResult
from engine.output import OutputResult
from guiapp.findings.table import Table

_Row = tuple[str, str, str, Estimate]  # question, subject, figure


def answers_table(outputs: Sequence[OutputResult], decision: Decision | None = None) -> Table:
    found = [(output.name, *row) for output in outputs for row in _of_output(output)]
    found += [("", *row) for row in (_of_decision(decision) if decision else ())]
    rows = [(*names, each.estimate, each.low, each.high) for *names, each in found]
    return Table("Answers", ("Output", "Question", "Of", "Figure", "Estimate", "95% low", "95% high"), rows)


def _of_output(output: OutputResult) -> Iterator[_Row]:
    yield from _statistics("Statistics", "", output.statistics)
    if output.checks and output.checks.q2_interval:
        low, high = output.checks.q2_interval
        yield "Held-out runs", "", "Q²", Estimate(estimate=output.checks.q2, low=low, high=high)
    yield from (("Sets of inputs", item.name, "sobol", item.sobol) for item in output.sets if item.sobol)
    for name, value in output.fixable.values.items() if output.fixable else ():
        yield (
            "Fixing",
            name,
            *((f"at {value}", Estimate(estimate=None)) if isinstance(value, str) else ("at", Estimate(estimate=value))),
        )
    if output.fixable and output.fixable.inputs:
        yield "Fixing", "", "error", output.fixable.error
    for limit in output.limits:
        yield from _of_limit(limit.condition, limit)
    for scenario in output.scenarios:
        question = f"What if {scenario.name}"
        yield from _statistics(question, "", scenario.statistics)
        yield from _statistics(question, "change of ", scenario.changes)
        yield from (row for limit in scenario.limits for row in _of_limit(f"{question}: {limit.condition}", limit))
        yield from _measures(question, scenario.inputs)
        for name, changes in scenario.input_changes.items():
            yield from ((question, name, f"change of {key}", each) for key, each in changes.items())


def _statistics(question: str, opening: str, statistics: Statistics | None) -> Iterator[_Row]:
    return ((question, "", opening + key, each) for key, each in statistics or ())


def _measures(question: str, inputs: Sequence[InputResult]) -> Iterator[_Row]:
    return ((question, each.name, key, found) for each in inputs for key, found in each.measures.items())


def _of_limit(question: str, limit: LimitResult) -> Iterator[_Row]:
    figures = {"chance": limit.chance, "change of chance": limit.change}
    if limit.failed:
        figures |= {"chance, failed runs as safe": limit.failed.as_safe, "chance, as events": limit.failed.as_events}
    if limit.safe:
        figures |= {"mass of the safe ranges": Estimate(estimate=limit.safe.mass), "chance in them": limit.safe.chance}
        for name, ends in limit.safe.ranges.items():
            yield from (
                (question, name, f"safe {side}", Estimate(estimate=end))
                for side, end in zip(("from", "to"), ends, strict=True)
                if end is not None
            )
    yield from ((question, "", figure, each) for figure, each in figures.items() if each)
    yield from _measures(question, limit.inputs)


def _of_decision(decision: Decision) -> Iterator[_Row]:
    for option in decision.options:
        yield "Decision", option.name, "mean", option.mean
        yield "Decision", option.name, "chance of being best", option.chance
    yield "Decision", "", "evpi", decision.evpi
    for each in (*decision.inputs, *decision.sets):
        yield "Decision", each.name, "evppi", each.evppi
        yield from [("Decision", each.name, "evppi less cost", each.net)] if each.net else ()
