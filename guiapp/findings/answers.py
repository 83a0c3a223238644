"""The answers to the questions that follow a ranking, in sentences."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import floor, isclose, log10

from engine.answers import Decision, Fixable, LimitResult, SafeRanges, ScenarioResult
from engine.diagnostics import Diagnostic
from engine.estimates import Checks, Estimate, InputResult
from engine.output import OutputResult
from engine.runs.failures import FAILURE
from engine.wording import counted, listed
from guiapp.findings.numbers import number, percent
from guiapp.findings.sentences import Finding

_TOGETHER = 0.05  # of the variance: interactions from which a sentence tells of them


def amount(found: Estimate, signed: bool = False, unit: str = "") -> str:
    """Write an estimate in an output's units, to two digits of its interval's width."""
    if found.estimate is None:
        return "undefined"
    if found.low is None or found.high is None or isclose(found.low, found.high, rel_tol=1e-14):
        return f"{number(found.estimate)} {unit}".strip()
    size, places = max(abs(found.low), abs(found.high)), 1 - floor(log10(found.high - found.low))
    form = f"z,.{max(places, 0)}f" if 1e-4 < size < 1e12 else f"z.{min(floor(log10(size)) + places + 1, 15)}g"
    rounded = (round(each, places) for each in (found.estimate, found.low, found.high))
    value, low, high = ("+" * (signed and each > 0) + format(each, form).replace("-", "−") for each in rounded)
    return f"{value}{f' {unit}' * bool(unit)} ({low} to {high})"


def odds(chance: float, least_percentage: float = 0.01, digits: int = 2) -> str:
    """Write a chance as people say it: "12%", or "1 in 7,400"."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance > 0.99:
        return f"all but {odds(1 - chance, digits=digits)}"
    if chance >= least_percentage:
        return f"{100 * chance:.{digits + (chance > 0.1)}g}%"
    return f"1 in {float(f'{1 / chance:.{digits}g}'):,.0f}" if chance > 1e-9 else "under 1 in a billion"


def chance_text(found: Estimate) -> str:
    found = found.model_copy(update={name: min(max(getattr(found, name) or 0, 0), 1) for name in ("low", "high")})
    rare = 0 < (found.estimate or 0) < 0.01
    chances = found.estimate, found.low, found.high
    for digits in (2, 3):
        value, low, high = (odds(each or 0, 0.1 if rare else 0.001, digits) for each in chances)
        if low != high:
            break
    return f"{value} ({low} to {high})"


def answer_findings(output: OutputResult) -> list[Finding]:
    """Say every answer about one output in sentences.

    Parameters
    ----------
    output
        One of a result's `outputs`.

    Returns
    -------
    list[Finding]
        What the output is, how well it is predicted and what can be fixed; then each limit and each scenario.
    """
    return [
        *output_answers(output),
        *(finding for limit in output.limits for finding in limit_findings(limit)),
        *(finding for scenario in output.scenarios for finding in scenario_findings(scenario, output)),
    ]


def output_answers(output: OutputResult) -> list[Finding]:
    texts = [*statistics(output), *predicted(output.checks), *shares(output), *fixable(output.fixable)]
    return [Finding(text) for text in texts]


def statistics(output: OutputResult) -> Iterator[str]:
    if not (found := output.statistics) or not output.distribution:
        return
    if output.name == FAILURE:
        yield f"A run fails in {chance_text(found.mean)} of the cases."
        return
    if labels := output.distribution.labels:
        yield f"{output.name} is {labels[1]} in {chance_text(found.mean)} of the cases, and otherwise {labels[0]}."
        return
    told = partial(amount, unit=output.unit)
    yield f"{output.name} averages {told(found.mean)}, with a standard deviation of {told(found.sd)}."
    if len(output.distribution.observed) > 2:
        low, median, high = map(told, (found.p05, found.p50, found.p95))
        yield f"Its median is {median}. Nine runs in ten lie from {low} to {high}."


def predicted(checks: Checks | None) -> Iterator[str]:
    if checks and checks.q2 is not None:
        share = percent(checks.q2) if checks.q2 > 0 else "none"
        yield f"On runs that it had not seen, the model predicts {share} of the variance (Q² = {checks.q2:z.2f})."


def _size(each: InputResult, key: str) -> float:
    return each.measures[key].estimate or 0.0


def shares(output: OutputResult) -> Iterator[str]:
    if "shapley" in output.inputs[0].measures:
        leading = sorted(output.inputs, key=lambda each: -_size(each, "shapley"))[:4]
        parts = [f"{each.name} {percent(_size(each, 'shapley'))}" for each in leading if _size(each, "shapley") > 0.005]
        yield from [f"Shared out fairly (Shapley effects), the variance goes to {listed(parts)}."] * bool(parts)
    if "sobol_total" in output.inputs[0].measures:
        most = max(output.inputs, key=lambda each: _size(each, "sobol_total") - _size(each, "first_order"))
        if (total := _size(most, "sobol_total")) - (alone := _size(most, "first_order")) > _TOGETHER:
            yield f"{most.name} explains {percent(alone)} of the variance alone, but has a part in {percent(total)}."
    pairs = [(item.sobol.low or 0, item) for item in output.sets if item.kind == "interaction" and item.sobol]
    if pairs and (best := max(pairs, key=lambda pair: pair[0]))[0] > 0.01 and (share := best[1].sobol):
        yield f"The interaction of {listed(best[1].inputs)} carries {percent(share.estimate or 0)} of the variance."


def value_text(value: float | str) -> str:
    return value if isinstance(value, str) else number(value)


def fixable(found: Fixable | None) -> Iterator[str]:
    if found and not found.inputs:
        yield "No input is shown to be safe to fix."
    elif found:
        values = [f"{name} at {value_text(each)}" for name, each in found.values.items()]
        yield (
            f"You can fix {listed(values, 10)}{', all together' * (len(values) > 1)}. The error that this makes is at "
            f"most {percent(found.error.high or 1e-9)} of the variance."
        ).replace("at most under", "under")


def _told(diagnostics: Sequence[Diagnostic], opening: str = "") -> list[Finding]:
    return [Finding(opening + each.text, each.level == "warning") for each in diagnostics]


def limit_findings(limit: LimitResult) -> list[Finding]:
    texts = [
        f"The chance that {limit.condition} is {chance_text(limit.chance)}. It happened in {limit.events:,} of the "
        f"{limit.runs:,} runs."
    ]
    if failed := limit.failed:
        texts.append(
            f"Another {counted(failed.runs, 'run')} failed. Counted as meeting the condition, they make the chance "
            f"{chance_text(failed.as_events)}; counted as not, {chance_text(failed.as_safe)}."
        )
    driving = sorted((each for each in limit.inputs if each.verdict == "influential"), key=lambda e: -_size(e, "mi"))
    if driving:
        others = f", then by {listed([each.name for each in driving[1:]])}" * (len(driving) > 1)
        texts.append(f"It is driven by {driving[0].name}{others}.")
    elif limit.inputs:
        texts.append("No input is shown to drive it.")
    texts += [_safe(limit.safe)] if limit.safe else []
    return [*map(Finding, texts), *_told(limit.diagnostics)]


def range_text(name: str, low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return f"{name} is at most {high:.4g}" if low is None else f"{name} is at least {low:.4g}"
    return f"{name} is {low:.4g}" if low == high else f"{name} is between {low:.4g} and {high:.4g}"


def _safe(safe: SafeRanges) -> str:
    target = odds(safe.target)
    if not safe.mass:
        return f"No ranges of the inputs were found that surely keep the chance under {target}."
    if not (safe.ranges or safe.levels):
        return f"The chance is already under {target}, with no input restricted."
    parts = [range_text(name, *ends) for name, ends in safe.ranges.items()]
    parts += [f"{name} is {listed(levels, 8, 'or')}" for name, levels in safe.levels.items()]
    return (
        f"The chance stays under {target} while {listed(parts, 8)}. That holds for {percent(safe.mass)} of the cases, "
        f"and among them the chance is {chance_text(safe.chance)}."
    )


def scenario_findings(scenario: ScenarioResult, output: OutputResult) -> list[Finding]:
    found, changes, opening = scenario.statistics, scenario.changes, f"With {scenario.name}, "
    told = partial(amount, unit=output.unit)
    texts = [
        f"{opening}{output.name} averages {told(found.mean)}, a change of {told(changes.mean, True)}. Its standard "
        f"deviation is {told(found.sd)}, a change of {told(changes.sd, True)}."
    ]
    if labels := scenario.distribution.labels:
        texts = [f"{opening}{output.name} is {labels[1]} in {chance_text(found.mean)} of the cases."]
    pairs = zip(scenario.inputs, output.inputs, strict=False)
    laws = [f"{now.name} is {now.distribution}" for now, then in pairs if now.distribution != then.distribution]
    texts[:0] = [f"Suppose that {listed(laws, 4)}."] * bool(laws)
    for limit, before in zip(scenario.limits, output.limits, strict=True):
        assert limit.change
        way = "falls" if (limit.change.high or 0) < 0 else "rises" if (limit.change.low or 0) > 0 else None
        now = odds(before.chance.estimate or 0)
        how = f"{way} from {now} to" if way else f"is not shown to change from {now}: it is"
        texts.append(f"The chance that {limit.condition} {how} {chance_text(limit.chance)}.")
    if first := [
        each.name for each in scenario.inputs if each.verdict == "influential" and each.rank_probabilities[0] > 0.05
    ]:
        texts.append(f"{listed(first, last='or')} then matters most.")
    return [*map(Finding, texts), *_told(scenario.diagnostics, f"With {scenario.name}: ")]


def decision_findings(decision: Decision) -> list[Finding]:
    """Say in sentences which option is best, and what is worth learning first.

    Parameters
    ----------
    decision
        A result's `decision`.

    Returns
    -------
    list[Finding]
        The choice, the value of knowing everything, and that of each measurement that has any.
    """
    best = next(each for each in decision.options if each.name == decision.best)
    doubt = "" if decision.sure >= 0.95 else f" The runs make that only {percent(decision.sure)} sure."
    texts = [
        f"The best option is {best.name}, with an expected net benefit of {amount(best.mean)}.{doubt} With everything "
        f"known, it would still be the best in {percent(decision.chance.estimate or 0)} of the cases.",
        f"Knowing everything before choosing is worth {amount(decision.evpi)}.",
    ]
    least = 0.02 * (decision.evpi.estimate or 0)
    ranked = sorted((*decision.inputs, *decision.sets), key=lambda each: -(each.evppi.estimate or 0))
    for each in [each for each in ranked if each.net or (each.evppi.low or 0) > least][:8]:
        verdict = ""
        if each.net and each.cost is not None:
            word = "more than" if (each.net.low or 0) > 0 else "less than" if (each.net.high or 0) < 0 else "about"
            verdict = f", {word} its cost of {number(each.cost)}"
        texts.append(f"Knowing {each.name} is worth {amount(each.evppi)}{verdict}.")
    return [*map(Finding, texts), *_told(decision.diagnostics)]
