"""One output, or one family of them, from its runs to its answers. This is the work that other processes can take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.diagnostics import warning
from engine.fitting.families import Member
from engine.fitting.fit import Fit
from engine.fitting.following import Following, falls_short, led_by
from engine.fitting.problem import Problem
from engine.fitting.rounds import Rounds
from engine.fitting.summary import Summary
from engine.jobs import Job
from engine.output import OutputResult
from engine.questions.answering import Answering
from engine.questions.fitted import Fitted
from engine.spreading.helper import Delivery
from engine.study import Settings


@dataclass(frozen=True, kw_only=True)
class Finished(Delivery):
    """Progress that brings one output's result, and its fit if it was modelled."""

    output: OutputResult
    fit: Fit | None


@dataclass(frozen=True, eq=False)
class _Guide:
    """A fitted output, with the result of the full fit that it descends from."""

    problem: Problem
    fit: Fit | None
    output: OutputResult
    leader: OutputResult


@dataclass(frozen=True, eq=False)
class Batch:
    """Outputs to be analysed in turn. Their `earlier` fits are run for `longer`, or else only measured again."""

    members: Sequence[Member]
    settings: Settings
    answering: Answering
    earlier: Mapping[str, Fit]
    longer: bool

    def analysing(self, first: Problem | None = None) -> Job[None]:
        """Yield each output as it is `Finished`. `first` is any problem that is ready, whose work can be reused."""
        guides: dict[int, _Guide] = {}
        for number, (sample, place) in enumerate(self.members):
            guide = None if place is None else guides[place]
            if near := guide.problem if guide else first:
                problem = near if near.sample is sample else near.beside(sample)
            else:
                problem = Problem(sample, self.settings)
            output, fit = yield from self._ranking(problem, guide)
            guides[number] = _Guide(problem, fit, output, guide.leader if guide and fit and fit.is_brief else output)
            needed = {member.guide for member in self.members[number + 1 :]}
            guides = {place: each for place, each in guides.items() if place in needed}
            output = yield from self.answering.answering(output, sample, Fitted(problem, fit) if fit else None)
            yield Finished(f"{output.name}: finished", output=output, fit=fit)

    def _ranking(self, problem: Problem, guide: _Guide | None) -> Job[tuple[OutputResult, Fit | None]]:
        """Follow the guide if that can be done, and passes the checks. Otherwise fit in full."""
        earlier = self.earlier.get(problem.sample.output.name)
        if guide and guide.fit and not earlier:
            if (brief := Following(problem)).start_after(guide.problem, guide.fit):
                output = yield from _following(brief, guide)
                if not falls_short(output, guide.output, guide.leader):
                    return output, brief.fit
        elif earlier and earlier.is_brief:
            if guide and not self.longer and not (brief := Following(problem, earlier)).started_anew:
                return (yield from _following(brief, guide)), brief.fit
            earlier = None
        return (yield from analysing_output(problem, earlier, self.longer))


def _following(brief: Following, guide: _Guide) -> Job[OutputResult]:
    yield from brief.run()
    return led_by((yield from Summary(brief).run()), guide.leader)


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

    rounds = Rounds(problem, earlier, longer)
    yield from rounds.run()
    return (yield from Summary(rounds).run()), rounds.fit
