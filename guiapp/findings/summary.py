"""The answers about one output in plain words, question by question: the opening of Results and of a report."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.analysis import Analysis
from engine.estimates import InputResult
from engine.exploring.robustness import judge_rechecks
from engine.output import OutputResult
from engine.runs.failures import FAILURE
from engine.wording import counted, listed
from guiapp.findings import answers
from guiapp.findings.numbers import Share, percent
from guiapp.findings.order import influential, leading, leading_names, stand_ins
from guiapp.findings.sentences import Finding, headline, noise, subject
from guiapp.findings.table import Cell, Table

_MOST_NAMED, _MOST_REASONS = 3, 3
_SHARES = {"first_order": "Alone", "sobol_total": "In all"}


class Topic(NamedTuple):
    question: str
    findings: list[Finding]


def topics(analysis: Analysis, output: OutputResult) -> list[Topic]:
    """Answer each question that has an answer. Any warnings are under the last, which is on trust."""
    opening = "How often does a run fail?" if output.name == FAILURE else f"What is {output.name}?"
    fixing = [*answers.fixable(output.fixable)] if output.fixable else [*_without_a_model(output)]
    found = [
        Topic(opening, [*map(Finding, _in_brief(output))]),
        Topic(f"What drives {subject(output)}?", [*map(Finding, [headline(output), *_shares(output), *noise(output)])]),
        Topic("What can be fixed?", [*map(Finding, fixing)]),
        *(Topic(f"How likely is {limit.condition}?", answers.limit_findings(limit)) for limit in output.limits),
        *(Topic(f"What if: {each.name}?", answers.scenario_findings(each, output)) for each in output.scenarios),
        Topic("Can this be trusted?", trust(analysis, output)),
    ]
    return [topic for topic in found if topic.findings]


def _in_brief(output: OutputResult) -> Iterator[str]:
    found, shape = output.statistics, output.distribution
    if not found or not shape or shape.labels or output.name == FAILURE:
        yield from answers.statistics(output)
        return
    yield f"It averages {answers.amount(found.mean, unit=output.unit)}."
    if len(shape.observed) > 2:
        low, high = (answers.amount(each).partition(" (")[0] for each in (found.p05, found.p95))
        yield f"Nine runs in ten lie between {low} and {high} {output.unit}".rstrip() + "."


def _shares(output: OutputResult) -> Iterator[str]:
    shares = {each.name: each.measures["first_order"].estimate or 0 for each in influential(output)}
    if named := [f"{name} {percent(share)}" for name, share in shares.items() if share > 0.005][:_MOST_NAMED]:
        yield f"Taken alone, the inputs account for these shares of its variation: {listed(named)}."
    yield from answers.shares(output)


def _without_a_model(output: OutputResult) -> Iterator[str]:
    names = [each.name for each in output.inputs if each.verdict == "negligible"]
    yield (
        f"No effect of practical size comes from {listed(names, 10)}."
        if names
        else "No input is shown to be safe to fix."
    )


def trust(analysis: Analysis, output: OutputResult) -> list[Finding]:
    """Say whether to rely on the answers, and then all that limits them."""
    rechecked = judge_rechecks(output, analysis.rechecks.get(output.name))
    warnings = list(dict.fromkeys([*output.warnings, *(each.text for each in rechecked if each.level == "warning")]))
    runs = counted(output.runs_used, "run")
    if warnings:
        verdict = (
            f"Only with care: mind the {counted(len(warnings), 'warning').removeprefix('1 ')}. It rests on {runs}."
        )
    elif output.is_direct:
        verdict = f"It comes straight from {runs}, with no model, and nothing raised a warning."
    else:
        verdict = f"Yes, as far as the checks can tell. A model of the {runs} passed them all."
    texts = [verdict, *exclusions(output), *answers.predicted(output.checks)]
    texts.append("Ranges in brackets are 95% intervals.")
    return [*map(Finding, texts), *(Finding(text, warning=True) for text in warnings)]


def exclusions(output: OutputResult) -> list[str]:
    return [
        f"Left out: {counted(len(each.runs), 'run')} ({each.reason})." for each in output.exclusions[:_MOST_REASONS]
    ]


def keep_or_fix_for_all(outputs: Sequence[OutputResult], most: int) -> Table:
    """Tabulate what to do with each input, output by output."""
    advice = [{each.name: _advice(output, each) for each in output.inputs} for output in outputs]
    names = leading_names(outputs)
    rows = [(name, *(own.get(name) for own in advice)) for name in names[:most]]
    caption = f"Shown: {len(rows):,} of the {len(names):,} inputs." * (len(rows) < len(names))
    return Table("Keep or fix", ("Input", *(f"For {output.name}" for output in outputs)), rows, caption)


def keep_or_fix(output: OutputResult, most: int | None = None) -> Table:
    """Tabulate what to do with each input, beside its shares of the variance."""
    keys = [key for key in _SHARES if key in output.inputs[0].measures]

    def share(each: InputResult, key: str) -> Cell:
        return None if (value := each.measures[key].estimate) is None else Share(max(value, 0))

    rows = [(each.name, *(share(each, key) for key in keys), _advice(output, each)) for each in leading(output, most)]
    caption = "Alone: the share of the variation that the input explains by itself."
    caption += " In all: the share in which it has a part." * (len(keys) > 1)
    caption += stand_ins(output.inputs)
    caption += f" Shown: {len(rows):,} of the {len(output.inputs):,} inputs." * (len(rows) < len(output.inputs))
    return Table("Keep or fix", ("Input", *(_SHARES[key] for key in keys), "Keep or fix"), rows, caption)


def _advice(output: OutputResult, each: InputResult) -> str:
    if output.fixable and each.name in output.fixable.values:
        return f"Fix at {answers.value_text(output.fixable.values[each.name])}"
    if each.verdict == "negligible":
        return "Minor" if output.fixable else "Fix"
    return "Keep" if each.verdict == "influential" else "Keep for now"


def comparison(before: OutputResult, after: OutputResult) -> str:
    """Say which inputs' verdicts differ between two results for one output."""
    was = {each.name: each.verdict for each in before.inputs}
    turned = [
        f"{e.name} is {e.verdict}, not {was[e.name]}" for e in after.inputs if was.get(e.name, e.verdict) != e.verdict
    ]
    return f"Here {listed(turned, 5)}." if turned else "Every input that they share has the same verdict."
