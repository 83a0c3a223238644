"""What a whole analysis found, as JSON, as a DataFrame, and as text for a terminal or a notebook."""

from __future__ import annotations  # so that `inspect.signature` needs none of the names that are not imported

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from engine import __version__
from engine.answers import Decision
from engine.estimates import DIRECT, Joint, SetResult
from engine.measures.catalogue import HEADLINE, MEASURES
from engine.output import OutputResult
from engine.record import Record
from engine.wording import aligned, counted, printable, with_unit

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_SHOWN = 10  # outputs


class Result(Record):
    """The result of an analysis, which `stochsense analyze --json` writes.

    Attributes
    ----------
    outputs
        What was found for each output, and for each step of a time series.
    joint
        The inputs' effects on several outputs at once.
    decision
        The choice among the options, if there were any.
    """

    format: int = 1
    version: str = __version__
    model: str
    seed: int
    outputs: tuple[OutputResult, ...]
    joint: tuple[Joint, ...] = ()
    decision: Decision | None = None

    def to_frame(self) -> DataFrame:
        """Tabulate every measure of every input.

        Returns
        -------
        pandas.DataFrame
            A row for each output, input and measure, with the columns `output`, `input`, `verdict`, `measure`,
            `estimate`, and `low` and `high` of its 95% interval. An unbounded estimate is infinite, and an
            undefined one is NaN.
        """
        import pandas as pd

        rows = [
            (output.name, each.name, each.verdict, key, "inf" if one.unbounded else one.estimate, one.low, one.high)
            for output in self.outputs
            for each in output.inputs
            for key, one in each.measures.items()
        ]
        numbers = dict.fromkeys(["estimate", "low", "high"], float)
        return pd.DataFrame(rows, columns=["output", "input", "verdict", "measure", *numbers]).astype(numbers)

    def __repr__(self) -> str:
        return "\n\n".join([*map(as_text, self.outputs[:_MOST_SHOWN]), *self._rest()])

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return "".join([*map(_as_html, self.outputs[:_MOST_SHOWN]), *_tagged("p", self._rest())])

    def _rest(self) -> list[str]:
        more = len(self.outputs) - _MOST_SHOWN
        return [f"And {counted(more, 'more output')}: to_frame() has them all."] * (more > 0)


def how_estimated(model: str) -> str:
    return "direct estimates" if model == DIRECT else f"{model} model"


def as_text(output: OutputResult, measures: Iterable[str] = ()) -> str:
    """Summarise an output in plain text, with these measures beside the headline ones."""
    above, rows, below = _summary(output, measures)
    return "\n".join([*map(printable, above), "", aligned(rows), *map(printable, below)])


def _as_html(output: OutputResult) -> str:
    above, (heading, *rows), below = _summary(output, ())
    lines = "".join(f"<tr>{_tagged(tag, row)}</tr>" for tag, row in [("th", heading), *(("td", row) for row in rows)])
    # Notebooks would otherwise read text between dollar signs as mathematics.
    start = '<div class="tex2jax_ignore mathjax_ignore">'
    return (
        f"{start}{_tagged('h4', above[:1])}{_tagged('p', above[1:])}<table>{lines}</table>{_tagged('p', below)}</div>"
    )


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _summary(output: OutputResult, measures: Iterable[str]) -> tuple[list[str], list[list[str]], list[str]]:
    """Give the lines above the table of inputs, its rows, and the lines below it."""
    keys = [key for key in dict.fromkeys([*HEADLINE, "sobol_total", *measures]) if key in output.inputs[0].measures]
    digits, runs = 5 if output.threshold_scale < 1 else 3, f"{output.runs_used:,} runs used"
    name = with_unit(output.name, output.unit)
    above = [f"{name}: {runs}, {output.runs_excluded:,} left out; {how_estimated(output.model)}"]
    above += [output.design.description] if output.design else []
    above += [each.text for each in output.diagnosed("output_guessed") if each.level == "note"]
    above += [f"Warning: {text}" for text in output.warnings]
    rows = [["Input", "Verdict", *(MEASURES[key].name for key in keys)]]
    rows += [[each.name, each.verdict, *(each.measures[key].text(digits) for key in keys)] for each in output.inputs]
    below = [f"{each.name}: {each.note}" for each in output.inputs if each.note]
    below += [f"{item.kind.capitalize()} {item.name}: {_of_set(item, digits)}" for item in output.sets]
    return above, rows, below


def _of_set(item: SetResult, digits: int) -> str:
    return f"{item.mi.text(digits)} nats" + (f"; {item.sobol.text()} of the variance" if item.sobol else "")
