"""What if: the same questions under another input distribution, and how each answer changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.answers import ScenarioResult
from engine.arrays import Array, Arrays
from engine.errors import InputError
from engine.estimates import InputResult
from engine.fitting.measuring import Measuring
from engine.fitting.problem import Problem
from engine.fitting.refining import refining
from engine.inputs.joint import InputDistribution
from engine.inputs.matching import overreach
from engine.inputs.replacing import replaced
from engine.jobs import Job, Progress, interleave
from engine.measures.catalogue import HEADLINE, MEASURES
from engine.measures.posterior.integration import OVERALL, Integrator
from engine.measures.posterior.resolution import DOMINANT
from engine.measures.verdicts import Evidence, judge, rank_probabilities, surely
from engine.models.law import Law
from engine.questions.events import Event
from engine.questions.fitted import Fitted
from engine.questions.integration import Case
from engine.questions.limits import bare_result, chancing
from engine.questions.statistics import OutputAxis, describing, distribution_of, statistics_of
from engine.questions.summaries import by_mean
from engine.study import WhatIf
from engine.wording import quoted

_RANKED_DRAWS, _CHECKS, _THRIFT = 40, 2, 8
_SIZES = 512, 4096


def inputs_under(scenario: WhatIf, problem: Problem) -> InputDistribution:
    try:
        return replaced(problem.inputs, problem.sample, scenario.distributions)
    except InputError as error:
        raise InputError(f"In the scenario {quoted(scenario.name)}: {error}") from error


def as_at_present(fitted: Fitted) -> Job[Arrays]:
    """Give the draws of the present statistics on a scenario's points, so that their errors cancel in a change."""
    return describing(Case.present(fitted), OutputAxis.of(fitted.sample.y), _SIZES)


def supposing(
    fitted: Fitted, scenario: WhatIf, present: Arrays, chances: Mapping[Event, Array], ranked: Sequence[InputResult]
) -> Job[ScenarioResult]:
    """Answer under a scenario, given the `present` draws of the statistics and of the `chances`, draw for draw."""
    case, limits = Case(fitted, inputs_under(scenario, fitted.problem)), []
    axis = _axis(case)
    found = yield from describing(case, axis, _SIZES)
    for event, before in chances.items():
        after = yield from chancing(case, event)
        limits.append(bare_result(case, event, after).model_copy(update={"change": by_mean(after - before)}))
    measured, changes = yield from _ranking(case)
    measured["sobol_total"] = found["sobol_total"]
    changes["sobol_total"] = found["sobol_total"] - present["sobol_total"]
    return ScenarioResult(
        name=scenario.name,
        statistics=statistics_of(found),
        changes=statistics_of({key: found[key] - present[key] for key in found.keys() - {"cumulative"}}),
        distribution=distribution_of(found["cumulative"], axis, fitted.sample),
        limits=limits,
        inputs=_inputs(case, measured, ranked),
        input_changes={
            name: {key: by_mean(draws[:, j]) for key, draws in changes.items()}
            for j, name in enumerate(case.inputs.names)
        },
        diagnostics=case.inputs.diagnostics,
    )


def _axis(case: Case) -> OutputAxis:
    """Span both the runs and the outputs that the scenario gives."""
    x, rng = case.points(case.cloud(256)), case.fitted.stream()
    simulated = [belief.law.sample(x, rng) for belief in case.fitted.beliefs[::20]]
    return OutputAxis.of(np.concatenate([case.fitted.sample.y[:: 1 + len(case.fitted.sample.y) // 2000], *simulated]))


class _Supposed(Measuring):
    """Measures the last few draws of a fit under a case's inputs, carried on beyond the runs."""

    def __init__(self, case: Case) -> None:
        self._fitted, fit = case.fitted, case.fitted.fit
        self.count = -(-_RANKED_DRAWS // len(fit.chains))
        chains = [replace(c, draws=c.draws[-self.count :], measure_draws=[*c.measure_draws]) for c in fit.chains]
        super().__init__(case.fitted.problem.under(case.inputs), replace(fit, chains=chains))

    @cached_property
    def integrator(self) -> Integrator:
        plain = replace(self.problem.integrator(self.fit.order, ()), measures=[MEASURES[key] for key in HEADLINE])
        dominant = np.flatnonzero(plain.coarse(self._fitted.beliefs[-1].law, [0])["mi"] > DOMINANT).tolist()
        return replace(plain, dominant=dominant, thrift=_THRIFT)

    def progress(self, stage: str, fraction: float) -> Progress:
        """Show no chains, since these are no longer the fit's own measures."""
        return Progress(f"{self.problem.sample.output.name}: {stage}", fraction)

    def law(self, draw: Arrays, key: Sequence[int]) -> Law:
        return self._fitted.continued(draw, list(key))


def _ranking(case: Case) -> Job[tuple[Arrays, Arrays]]:
    """Give draws of the headline measures, and of their changes."""
    measuring, present = _Supposed(case), case.fitted.fit.posterior
    for _ in interleave(measuring.measuring_again(measuring.count)):
        yield measuring.progress("ranking the inputs again", 1.0)
    posterior = (yield from refining(measuring, _CHECKS)).posterior
    measured = {key: np.concatenate(posterior[key]) for key in HEADLINE}
    before = {key: np.concatenate(present[key][:, -measuring.count :]) for key in HEADLINE}
    return measured, {key: measured[key] - before[key] for key in HEADLINE}


def _inputs(case: Case, measured: Arrays, ranked: Sequence[InputResult]) -> list[InputResult]:
    """Judge the inputs again. What kept one from being negligible still does, and so does leaving the runs."""
    threshold, sample, results = case.fitted.problem.grounds.threshold, case.fitted.sample, []
    ranks = rank_probabilities(measured["mi"], case.fitted.stream())
    for j, before in enumerate(ranked):
        chance = np.mean(np.max([measured[key][:, j] for key in ("mi", OVERALL)], axis=0) > threshold)
        doubted = before.verdict == "unresolved" and bool(before.reason)
        is_beyond = overreach(case.inputs.marginals[j], sample.inputs[j], len(sample.y)) is not None
        verdict, _ = judge(Evidence(surely(chance), blind=doubted or is_beyond))
        found = {"measures": {key: by_mean(draws[:, j]) for key, draws in measured.items()}}
        law = case.inputs.marginals[j].describe()
        results.append(
            InputResult(
                name=before.name, distribution=law, verdict=verdict, rank_probabilities=ranks[j].tolist(), **found
            )
        )
    return results
