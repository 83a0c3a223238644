"""How two studies differ, in words; and a study narrowed to some outputs."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis import Analysis
from engine.result import how_estimated
from engine.runs.table import Table
from engine.study import Settings, Study
from engine.wording import counted, listed

_PARTS = {"request": "other measures", "questions": "other questions", "sampling": "other sampling"}


def changes(before: Study, after: Study) -> list[str]:
    """Say what the later study has in place of the earlier's, such as "the thesis model" and "seed 5"."""
    then, now, found = before.settings.in_force(), after.settings.in_force(), []
    if not _same_runs(before.table, after.table):
        found.append("edited runs" if after.table.runs == before.table.runs else counted(after.table.runs, "run"))
    found += _in_selection(then, now)
    old, new = then.distributions, now.distributions
    if names := [n for n in {**old.marginals, **new.marginals} if old.marginals.get(n) != new.marginals.get(n)]:
        found.append(f"another distribution of {listed(names, 3)}")
    elif old != new:
        found.append("other dependence")
    if now.model != then.model:
        found.append("the " * (not now.is_direct) + how_estimated(now.model))
    elif now.priors != then.priors:
        found.append("other priors")
    parts = _PARTS | ({"request": "interactions"} if now.request.interactions > then.request.interactions else {})
    ignored = {"sampling"} if now.is_direct or then.is_direct else set()
    found += [text for key, text in parts.items() if key not in ignored and getattr(now, key) != getattr(then, key)]
    return found + [f"seed {now.seed}"] * (now.seed != then.seed)


def _same_runs(first: Table, second: Table) -> bool:
    pairs = zip(first.columns, second.columns, strict=True)
    return (first.names, first.options) == (second.names, second.options) and all(
        one.values is other.values or np.array_equal(one.values, other.values, equal_nan=True) for one, other in pairs
    )


def _in_selection(then: Settings, now: Settings) -> Iterator[str]:
    old, new = then.selection, now.selection
    if old.filters != new.filters:
        yield f"only the runs where {listed(new.filters, 2)}" if new.filters else "no filter"
    if old.derived != new.derived:
        yield "other formulas"
    if old != new.model_copy(update={key: getattr(old, key) for key in ("filters", "derived", "outputs")}):
        yield "other inputs"


def outputs_of(analysis: Analysis) -> list[str]:
    """Name the outputs, and each series once."""
    return list(dict.fromkeys(output.series or output.name for output in analysis.result.outputs))


def name_for(analysis: Analysis, earlier: Sequence[Analysis]) -> str:
    """Name an analysis by its outputs, and by what changed since they were last analysed."""
    outputs = outputs_of(analysis)
    name = listed(outputs) if len(outputs) <= 2 else counted(len(outputs), "output")
    last = next((each for each in reversed(earlier) if outputs_of(each) == outputs), None)
    changed = changes(last.study, analysis.study) if last else []
    return f"{name}, with {listed(changed, 2)}" if changed else name


def covers(analysis: Analysis, outputs: Sequence[str]) -> bool:
    """Tell whether an analysis has results for a selection's `outputs`."""
    own = {name for output in analysis.result.outputs for name in (output.name, output.series)}
    return analysis.study.settings.selection.outputs == tuple(outputs) or (bool(outputs) and set(outputs) <= own)


def narrowed(settings: Settings, outputs: Sequence[str]) -> Settings:
    """Select other outputs, without the questions that name none of them. No outputs stand for all."""
    inputs, asked = [name for name in settings.selection.inputs if name not in outputs], settings.questions
    named = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in outputs))
    limits = [limit for limit in asked.limits if named.search(limit)]
    questions: dict[str, object] = {"limits": limits, "safe": asked.safe if limits else None}
    if outputs and sum(option in outputs for option in asked.options) < min(2, len(asked.options)):
        questions |= {"options": (), "costs": {}}
    return settings.model_copy(
        update={
            "selection": settings.selection.changed({"outputs": outputs, "inputs": inputs}),
            "questions": asked.model_validate(dict(asked) | questions),
        }
    )
