"""Study → samples → chains → draws → measures → verdicts → answers, as a generator of progress."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.diagnostics import warning
from engine.errors import InputError
from engine.estimates import Joint
from engine.fitting.fit import Fit
from engine.fitting.problem import Problem
from engine.jobs import Job, Progress, as_part, single_threaded_algebra
from engine.measures.catalogue import chosen
from engine.output import OutputResult
from engine.rechecks import Rechecks
from engine.result import Result
from engine.runs.sample import Sample
from engine.runs.selection import select
from engine.study import Study


@dataclass(frozen=True, eq=False)
class Analysis:
    """A study with its result.

    Attributes
    ----------
    study
        The runs and the settings.
    result
        What was found.
    fits
        By name, the posterior draws of each output that was modelled.
    rechecks
        By output, the checks that were run from the window.
    """

    study: Study
    result: Result
    fits: dict[str, Fit] = field(default_factory=dict)
    rechecks: dict[str, Rechecks] = field(default_factory=dict)

    def __repr__(self) -> str:
        return repr(self.result)

    def _repr_html_(self) -> str:
        return self.result._repr_html_()


def analysing(study: Study, earlier: Analysis | None = None, longer: bool = True) -> Job[Analysis]:
    """Analyse a study, as a job that yields its progress.

    Parameters
    ----------
    study
        The runs and the settings.
    earlier
        An analysis of the same study, whose chains are then run for longer.
    longer
        If false, the earlier draws are only measured again, as the study's request asks.

    Returns
    -------
    Job[Analysis]
        A job, for `finish`, that ends in the analysis.
    """
    from engine.questions.answering import Answering
    from engine.questions.fitted import Fitted

    settings = study.settings
    chosen(settings.request.measures)
    yield Progress("Preparing the runs", 0.0)
    samples, outputs, fits = select(study.table, settings.selection), [], {}
    first = Problem(samples[0], settings)
    answering = Answering(study, samples, first)

    def analysing_one(problem: Problem) -> Job[OutputResult]:
        name = problem.sample.output.name
        output, fit = yield from analysing_output(problem, earlier.fits.get(name) if earlier else None, longer)
        if fit:
            fits[name] = fit
        return (yield from answering.answering(output, problem.sample, Fitted(problem, fit) if fit else None))

    with single_threaded_algebra():
        for number, sample in enumerate(samples):
            problem = Problem(sample, settings) if number else first
            outputs.append((yield from as_part(analysing_one(problem), number, len(samples))))
        joint, decision = (yield from _joint(samples, settings.seed)), (yield from answering.deciding())
    result = Result(model=settings.model, seed=settings.seed, outputs=outputs, joint=joint, decision=decision)
    return Analysis(study, result, fits)


def analysing_output(
    problem: Problem, earlier: Fit | None = None, longer: bool = True
) -> Job[tuple[OutputResult, Fit | None]]:
    """Rank one output's inputs."""
    sample, settings = problem.sample, problem.settings
    if settings.is_direct or (sample.output.kind == "category" and len(set(sample.y.tolist())) > 2):
        from engine.measures.direct.analysis import analyse_direct

        result = yield from analyse_direct(sample.representative, settings.request, settings.seed)
        reasons = []
        if not settings.is_direct:
            text = "The output's classes have no order, so it was measured directly, with no model."
            reasons.append(warning("measured_directly", text))
        if settings.distributions.names:
            text = "Direct estimates describe the inputs as they were run, not as they were declared."
            reasons.append(warning("declarations_unused", text))
        return result.model_copy(update={"diagnostics": (*result.diagnostics, *reasons)}), None

    from engine.fitting.rounds import Rounds
    from engine.fitting.summary import Summary

    rounds = Rounds(problem, earlier, longer)
    yield from rounds.run()
    return (yield from Summary(rounds).run()), rounds.fit


def _joint(samples: Sequence[Sample], seed: int) -> Job[list[Joint]]:
    """Measure outputs together: once for each time series, and once for the others if there are several."""
    found = []
    for series in dict.fromkeys(sample.series for sample in samples):
        members = [sample for sample in samples if sample.series == series]
        if len(members) > 1 and len({sample.names for sample in members}) == 1:
            from engine.measures.direct.paired import energy_shares

            try:
                shares = yield from energy_shares([sample.representative for sample in members], seed)
            except InputError:  # too few runs have every output
                continue
            names, by_input = tuple(s.output.name for s in members), dict(zip(members[0].names, shares, strict=True))
            found.append(Joint(name=series or "All outputs", outputs=names, energy_shares=by_input))
    return found
