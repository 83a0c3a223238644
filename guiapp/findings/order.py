"""Which inputs and outputs come first."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from engine.estimates import Estimate, InputResult
from engine.output import OutputResult
from engine.result import Result
from engine.runs.table import Column

_VERDICTS = ("influential", "unresolved", "negligible")


def size(found: Estimate) -> float:
    """An estimate as a number: infinite if unbounded, and NaN if undefined."""
    return math.inf if found.unbounded else math.nan if found.estimate is None else found.estimate


def sort_key(found: Estimate) -> float:
    """A key that sorts estimates largest first, undefined last."""
    return math.inf if math.isnan(value := size(found)) else -value


def ranked(output: OutputResult, key: str = "mi") -> list[InputResult]:
    return sorted(output.inputs, key=lambda each: (sort_key(each.measures[key]), _VERDICTS.index(each.verdict)))


def leading(output: OutputResult, most: int | None = None, key: str = "mi") -> list[InputResult]:
    """Pick at most `most` inputs, in ranked order.

    Where there are too many, the verdict decides which are kept, however little they tell alone.
    """
    inputs = ranked(output, key)
    kept = {each.name for each in sorted(inputs, key=lambda each: _VERDICTS.index(each.verdict))[:most]}
    return [each for each in inputs if each.name in kept]


def influential(output: OutputResult) -> list[InputResult]:
    return [each for each in ranked(output) if each.verdict == "influential"]


def leading_names(outputs: Sequence[OutputResult], key: str = "mi") -> list[str]:
    """The inputs, by the most that each reaches for any output."""
    pairs = sorted((sort_key(each.measures[key]), each.name) for output in outputs for each in output.inputs)
    return list(dict.fromkeys(name for _, name in pairs))


def measure_keys(output: OutputResult) -> list[str]:
    return list(output.inputs[0].measures)


def series(result: Result) -> dict[str, list[OutputResult]]:
    """By name, the steps of each time series that has several, in order."""
    steps = defaultdict(list)
    for output in sorted(result.outputs, key=lambda output: output.time or 0):
        if output.series is not None:
            steps[output.series].append(output)
    return {name: outputs for name, outputs in steps.items() if len(outputs) > 1}


def single_outputs(result: Result) -> list[OutputResult]:
    """The outputs that are no part of a `series`."""
    names = series(result)
    return [output for output in result.outputs if output.series not in names]


def by_text(outputs: Sequence[OutputResult], texts: Callable[[OutputResult], Iterable[str]]) -> dict[str, list[str]]:
    """The names of the outputs that have each text, the most widespread text first."""
    affected = defaultdict(list)
    for output in outputs:
        for text in texts(output):
            affected[text].append(output.name)
    return dict(sorted(affected.items(), key=lambda item: -len(item[1])))


def meanings(*shown: Column | InputResult | OutputResult) -> str:
    """Give the user's descriptions of what a chart shows, to follow its caption."""
    return "".join(f" {each.name}: {each.description.rstrip('.')}." for each in shown if each.description)


def stand_ins(inputs: Sequence[InputResult]) -> str:
    """Explain, as the end of a caption, why a Sobol total lies clearly under its first-order effect, if one does."""
    totals = ((each.measures.get("sobol_total"), each.measures["first_order"]) for each in inputs)
    is_under = any(total and (total.high or 0) + 0.01 < (alone.low or 0) for total, alone in totals)
    return " That is the smaller where inputs move together, and so stand in for each other." * is_under
