"""How likely a limit is, and what drives that."""

from collections.abc import Iterator

import numpy as np

from engine.answers import ChanceCurve, LimitResult
from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic, note, warning
from engine.estimates import InputResult
from engine.jobs import Job
from engine.questions import drivers
from engine.questions.classes import Classes
from engine.questions.counting import counted_chance, with_failures
from engine.questions.events import Event
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.rarity import target_of
from engine.questions.summaries import by_mean, profile
from engine.wording import counted

SIZES = 4096, 16384
_CLASSES, _FINE_CLASSES = 16, 96
_FEW_EVENTS = 5


def chancing(case: Case, event: Event) -> Job[Array]:
    """Give draws of the event's chance."""
    target = target_of(case, event)

    def question(at: Integrand) -> Arrays:
        return {"chance": at.weights @ at.belief.chances(target.rare, at.mixture(at.x))}

    found = yield from integrating(case, question, f"the chance of {event.condition}", SIZES, target.aim)
    return target.as_asked(found["chance"])


def limiting(case: Case, event: Event, ranked: tuple[InputResult, ...]) -> Job[tuple[LimitResult, Array]]:
    """Answer for one limit, and give the draws of its chance. `ranked` are the results for the output itself."""
    target = target_of(case, event)
    x = case.points(case.cloud(SIZES[0], target.aim))
    classes = [Classes.of(x, case.inputs, count) for count in (_CLASSES, _FINE_CLASSES)]
    stage = f"the chance of {event.condition}"
    found = yield from integrating(case, lambda at: drivers.measured(at, target, classes), stage, SIZES, target.aim)
    result = bare_result(case, event, chances := target.as_asked(found["chance"]))
    answers = {
        "inputs": drivers.judged(case, found, ranked),
        "profiles": _profiles(case, classes[0], target.as_asked(found["profiles"])),
        "failed": with_failures(case, event, chances),
        "diagnostics": (*_against_the_runs(case, event, result), *result.diagnostics),
    }
    return result.model_copy(update=answers), chances


def bare_result(case: Case, event: Event, chances: Array) -> LimitResult:
    """Give a limit's chance and the count in the runs, with what must be said of them."""
    sample = case.fitted.sample
    met, chance, notes = event.holds(sample.representative.y), by_mean(chances), []
    seen = int(np.count_nonzero(event.holds(sample.y)))
    if not np.ptp(chances):
        bound = counted_chance(met, sample.representative.design.blocks)
        chance = chance.model_copy(update={"low": bound.low, "high": bound.high} if seen in (0, len(sample.y)) else {})
        text = "The model holds the other outcome to be impossible. The interval is what the runs alone can rule out."
        notes.append(note("chance_from_count", text))
    elif (rarer := min(seen, len(sample.y) - seen)) < _FEW_EVENTS:
        text = (
            f"{'Only ' + counted(rarer, 'run') if rarer else 'No run'} {'met' if rarer == seen else 'escaped'} this "
            "condition, so its chance rests on how the model's tails go on. The interval allows for heavier and "
            "lighter tails, but not for a way of failing that no run hinted at."
        )
        notes.append(note("chance_from_tails", text))
    return LimitResult(condition=event.condition, chance=chance, events=met.sum(), runs=len(met), diagnostics=notes)


def _against_the_runs(case: Case, event: Event, result: LimitResult) -> Iterator[Diagnostic]:
    sample = case.fitted.sample.representative
    own, chance = counted_chance(event.holds(sample.y), sample.design.blocks, 0.999), result.chance
    if case.inputs.as_run and ((own.low or 0) > (chance.high or 0) or (own.high or 1) < (chance.low or 0)):
        text = (
            f"The runs contradict this chance: {result.events:,} of {result.runs:,} met the condition. "
            "Trust that count, or analyse the condition itself as a derived output."
        )
        yield warning("chance_disputed", text, "derive")


def _profiles(case: Case, classes: Classes, draws: Array) -> dict[str, ChanceCurve]:
    found = zip(case.inputs.names, classes.centres, np.moveaxis(draws, 1, 0), strict=True)
    return {name: profile(centres, own[:, : len(centres)]) for name, centres, own in found}
