"""Puts a study's questions to each output's fit, or to its runs."""

from collections.abc import Hashable, Mapping, Sequence

from engine.answers import Decision, LimitResult
from engine.arrays import Arrays
from engine.diagnostics import warning
from engine.errors import InputError
from engine.estimates import InputResult
from engine.fitting.fit import Fit
from engine.fitting.problem import Problem
from engine.inputs.joint import InputDistribution
from engine.inputs.observed import Observed
from engine.jobs import Job
from engine.measures.catalogue import MEASURES
from engine.output import OutputResult
from engine.questions import direct
from engine.questions.choice import Choice
from engine.questions.decisions import deciding
from engine.questions.events import event_of
from engine.questions.fitted import Fitted
from engine.questions.fixing import fixing
from engine.questions.integration import Case
from engine.questions.limits import limiting
from engine.questions.safety import safe_ranges
from engine.questions.scenarios import as_at_present, inputs_under, supposing
from engine.questions.sharing import indexing, sharing
from engine.questions.statistics import OutputAxis, describing, distribution_of, statistics_of
from engine.questions.summaries import by_mean
from engine.runs.sample import Sample
from engine.runs.selection import arrange
from engine.study import Study

_MOST_SHARED, _MOST_OBSERVED = 40, 8  # inputs; with more, Shapley effects take too long to give unasked


class Answering:
    """A study's questions. Making it refuses any that cannot be answered, before the long work."""

    def __init__(self, study: Study, samples: Sequence[Sample], problem: Problem) -> None:
        """The scenarios are tried on the inputs of `problem`, which may be any output's."""
        self._settings, self._questions = study.settings, (questions := study.settings.questions)
        table = arrange(study.table, study.settings.selection) if questions.limits or questions.options else study.table
        self._events = [event_of(condition, table, samples) for condition in dict.fromkeys(questions.limits)]
        self._choice = Choice.of(study.settings, table, samples) if questions.options else None
        if study.settings.is_direct and (questions.safe or questions.scenarios):
            raise InputError("Safe ranges and scenarios need a model, and the direct route fits none.", "model")
        for scenario in questions.scenarios:
            inputs_under(scenario, problem)

    def concerns(self, output: OutputResult) -> bool:
        """Tell whether a finished output's answers would change."""
        is_asked = output.name in (each.output for each in self._events) or self._questions.scenarios
        return bool(is_asked or output.limits or output.scenarios or not output.statistics)

    def deciding(self, fits: Mapping[str, Fit]) -> Job[Decision | None]:
        if not self._choice or self._settings.is_direct:
            return direct.decided(self._choice, self._settings.seed) if self._choice else None
        samples = {sample.output.name: sample for sample in self._choice.samples}
        options = {name: Fitted(Problem(sample, self._settings), fits[name]) for name, sample in samples.items()}
        return (yield from deciding(self._choice, options))

    def answering(self, output: OutputResult, sample: Sample, fitted: Fitted | None) -> Job[OutputResult]:
        return self._from_fit(output, fitted) if fitted else self._from_runs(output, sample)

    def _from_runs(self, output: OutputResult, sample: Sample) -> Job[OutputResult]:
        sample, limits = sample.representative, []
        for event in (each for each in self._events if each.output == output.name):
            limits.append((yield from direct.limiting(sample, event, self._settings)))
        answers: dict[str, object] = {"limits": tuple(limits)}
        if len(sample.output.levels) <= 2:
            answers["statistics"], answers["distribution"] = direct.described(sample, self._settings.seed)
        wanted = [MEASURES[key].name for key in self._settings.request.measures if MEASURES[key].of_mean]
        if wanted and not output.diagnosed("needs_a_model"):
            told = warning("needs_a_model", f"The {wanted[0]} needs a model, so it was not measured.", "model")
            answers["diagnostics"] = (told, *output.diagnostics)
        return output.model_copy(update=answers)

    def _from_fit(self, output: OutputResult, fitted: Fitted) -> Job[OutputResult]:
        """Give the output with every answer. Those that it has, and that no question changes, stay."""
        case = Case.present(fitted)
        if not output.statistics:
            output = yield from self._always(output, case)
        limits, chances, scenarios = [], {}, []
        for event in (each for each in self._events if each.output == output.name):
            limit, chances[event] = yield from _kept(fitted, event, limiting(case, event, output.inputs))
            if target := self._questions.safe:
                safe = yield from _kept(fitted, (event, target), safe_ranges(case, event, limit, target))
                limit = limit.model_copy(update={"safe": safe})
            limits.append(limit)
        for scenario in self._questions.scenarios:
            present = yield from _kept(fitted, "statistics", as_at_present(fitted))
            job = supposing(fitted, scenario, present, chances, output.inputs)
            scenarios.append((yield from _kept(fitted, (scenario.model_dump_json(), *chances), job)))
        candidates = _fixable(output.inputs, limits)
        fixable = output.fixable
        if not fixable or candidates != _fixable(output.inputs, output.limits):
            fixable = yield from fixing(case, candidates)
        return output.model_copy(update={"limits": tuple(limits), "scenarios": tuple(scenarios), "fixable": fixable})

    def _always(self, output: OutputResult, case: Case) -> Job[OutputResult]:
        found = yield from describing(case, axis := OutputAxis.of(case.fitted.sample.y))
        shares = {"sobol_total": found["sobol_total"]}
        if _shared_unasked(case.inputs) or "shapley" in self._settings.request.measures:
            shares["shapley"] = yield from sharing(case)
        dependent = set().union(*case.inputs.blocks)
        answers = {
            "inputs": tuple(_with(each, shares, j, j in dependent) for j, each in enumerate(output.inputs)),
            "sets": (yield from indexing(case, output.sets)),
            "statistics": statistics_of(found),
            "distribution": distribution_of(found["cumulative"], axis, case.fitted.sample),
        }
        return output.model_copy(update=answers)


def _shared_unasked(inputs: InputDistribution) -> bool:
    """Tell whether to give Shapley effects. Each subset of a block that follows the runs needs a law of its own."""
    observed = [len(each.members) for each in inputs.couplings if isinstance(each, Observed)]
    return bool(inputs.blocks) and len(inputs.names) <= _MOST_SHARED and max(observed, default=0) <= _MOST_OBSERVED


def _kept[T](fitted: Fitted, key: Hashable, job: Job[T]) -> Job[T]:
    """Do a job unless the fit has lately answered the same."""
    found = None if key in fitted.answered else (yield from job)
    return fitted.answered.get(key, lambda: found)


def _with(result: InputResult, shares: Arrays, j: int, is_dependent: bool) -> InputResult:
    """Add an input's shares. An independent input's total cannot be under its first-order effect, found another way."""
    measures = result.measures | {key: by_mean(draws[:, j]) for key, draws in shares.items()}
    first, total = measures["first_order"], measures["sobol_total"]
    if not is_dependent and (first.estimate or 0) > (total.estimate or 0):
        raised = {name: max(getattr(each, name) or 0 for each in (first, total)) for name in ("estimate", "high")}
        measures["sobol_total"] = total.model_copy(update=raised)
    return result.model_copy(update={"measures": {key: measures[key] for key in MEASURES if key in measures}})


def _fixable(inputs: Sequence[InputResult], limits: Sequence[LimitResult]) -> list[int]:
    """List the inputs that are negligible for the output, and drive none of its limits."""
    driving = {each.name for limit in limits for each in limit.inputs if each.verdict == "influential"}
    return [j for j, each in enumerate(inputs) if each.verdict == "negligible" and each.name not in driving]
