"""What a whole result says, in sentences, however many outputs it has."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.output import OutputResult
from engine.result import Result
from engine.wording import counted, listed, number_text
from guiapp.findings.order import by_text, influential, leading_names, series, single_outputs
from guiapp.findings.sentences import Finding, headline, leaders, output_findings

_MOST_WARNINGS, _MOST_SENTENCES = 5, 6


def result_findings(result: Result, threshold: float) -> list[Finding]:
    """Sum up a result in sentences, warnings first. A result with one output gets that output's findings."""
    if len(result.outputs) == 1:
        return output_findings(result.outputs[0], threshold)
    sentences = list(_separate(single_outputs(result)))
    sentences += [_over_time(steps) for steps in list(series(result).values())[:_MOST_SENTENCES]]
    sentences += _everywhere(result.outputs)
    return [Finding(text, warning=True) for text in _warnings(result.outputs)] + [Finding(text) for text in sentences]


def _warnings(outputs: Sequence[OutputResult]) -> Iterator[str]:
    affected = by_text(sorted(outputs, key=lambda output: output.converged), lambda output: output.warnings)
    for warning, names in list(affected.items())[:_MOST_WARNINGS]:
        yield warning if len(names) == len(outputs) else f"For {listed(names, 3)}: {warning}"
    if (more := len(affected) - _MOST_WARNINGS) > 0:
        unsettled = [output.name for output in outputs if not output.converged]
        chains = f" The chains have not converged for {listed(unsettled, 3)}." if unsettled else ""
        yield f"The outputs have {counted(more, 'more warning')}; the table of warnings lists them all.{chains}"


def _separate(outputs: Sequence[OutputResult]) -> Iterator[str]:
    if len(outputs) <= _MOST_SENTENCES:
        yield from (headline(output) for output in outputs)
        return
    led = by_text(outputs, lambda output: [_leader(output)])
    for name, names in list(led.items())[:_MOST_SENTENCES]:
        claim = f"{name} ranks first" if name else "No input is shown to matter alone"
        yield f"{claim} for {len(names):,} of the {len(outputs):,} outputs: {listed(names, 3)}."


def _over_time(steps: Sequence[OutputResult]) -> str:
    spells = []
    for name, group in groupby(steps, lambda step: _leader(step)):
        first, *rest = (number_text(step.time or 0) for step in group)
        spells.append((name, f"from t = {first} to {rest[-1]}" if rest else f"at t = {first}"))
    if not (names := list(dict.fromkeys(name for name, _ in spells if name))):
        return f"No input is shown to shape {steps[0].series} alone at any time."
    if len(spells) == 1:
        return f"{names[0]} ranks first for {steps[0].series} at every time."
    if len(spells) > _MOST_SENTENCES:
        verb = "takes" if len(names) == 1 else "take"
        return f"{listed(names)} {verb} the lead for {steps[0].series} at different times."
    turns = [f"{name or 'no input'} {when}" for name, when in spells]
    return f"For {steps[0].series}, the lead goes to {listed(turns)}."


def _everywhere(outputs: Sequence[OutputResult]) -> Iterator[str]:
    names = leading_names(outputs)
    matter = {each.name for output in outputs for each in influential(output)}
    doubtful = {each.name for output in outputs for each in output.inputs if each.verdict == "unresolved"}
    for chosen, claim in (
        ([name for name in names if name in matter], "Influential for at least one output"),
        ([name for name in names if name in doubtful - matter], "Neither shown to matter nor ruled out"),
        ([name for name in names if name not in matter | doubtful], "Negligible for every output"),
    ):
        if chosen:
            yield f"{claim}: {listed(chosen, 12)}."


def _leader(output: OutputResult) -> str:
    return next((each.name for each in leaders(output)), "")
