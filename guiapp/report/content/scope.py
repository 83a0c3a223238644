"""How much of a large result a report spells out. Its tables as .xlsx or .csv always hold everything."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from engine.output import OutputResult
from engine.result import Result
from guiapp.findings.order import series, single_outputs
from guiapp.report.document import Block, Heading

MOST_DETAILED, MOST_ROWS, MOST_BARS = 4, 40, 15


def detailed_outputs(result: Result) -> list[OutputResult]:
    """The first outputs, taking turns with the middle, last and first step of each time series."""
    if len(result.outputs) <= MOST_DETAILED:
        return list(result.outputs)
    steps = [{i: own[i] for i in (len(own) // 2, len(own) - 1, 0)}.values() for own in series(result).values()]
    turns = filter(None, chain.from_iterable(zip_longest(single_outputs(result), *steps)))
    names = {output.name for output in islice(turns, MOST_DETAILED)}
    return [output for output in result.outputs if output.name in names]


def bars_for(output: OutputResult) -> int:
    """How many inputs a chart shows: a long tail of negligible ones would only push the rest apart."""
    return min(max(8, 2 + sum(each.verdict != "negligible" for each in output.inputs)), MOST_BARS)


def subheading(output: OutputResult, result: Result) -> Sequence[Block]:
    return [Heading(output.name, minor=True)] if len(result.outputs) > 1 else []


def left_out(shown: int, count: int, noun: str) -> Sequence[str]:
    return [f"Shown: {shown:,} of the {count:,} {noun}. The report as .xlsx holds them all."] * (shown < count)
