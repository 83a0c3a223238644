"""A brief fit, whose chains start where those of a similar output ended."""

from collections.abc import Iterator
from functools import partial

from engine.arrays import Arrays
from engine.diagnostics import note, warning
from engine.fitting.chain import Chain
from engine.fitting.checks import HELD_OUT_CODES
from engine.fitting.fit import Fit
from engine.fitting.problem import Problem
from engine.fitting.rounds import Rounds
from engine.jobs import Job, interleave
from engine.models.sampler import Clustering, MarkovSampler, Starter
from engine.output import OutputResult

_DRAWS = 40  # in all: the fewest whose extremes span a 95% interval
_TRIFLE = 0.005  # of the variance
_HASTE = 4  # divides the sweeps between draws


class Following(Rounds):
    """Samples an output's own posterior, with no weighing, no search from nothing and no test of convergence."""

    def __init__(self, problem: Problem, earlier: Fit | None = None) -> None:
        super().__init__(problem, earlier, longer=False)
        self._starting: list[Iterator[None]] = []

    def start_after(self, guide: Problem, fit: Fit) -> bool:
        """Take the first states from another output's fit. Tell whether that could be done."""
        if not isinstance(self._sampler, MarkovSampler) or not isinstance(guide.sampler, MarkovSampler):
            return False
        try:
            starter = self._sampler.following(guide.sampler, fit.chains[0].state)
        except ValueError:
            return False
        self._starting = [
            _start(own, starter, each.state) for own, each in zip(self.fit.chains, fit.chains, strict=True)
        ]
        return True

    @property
    def is_brief(self) -> bool:
        return True

    def _sampling(self) -> Job[None]:
        chains, sweeps = self.fit.chains, max(self.thinning // _HASTE, 1)
        count = -(-_DRAWS // len(chains))
        for _ in interleave(self._starting):
            yield self.progress("following a similar output", 0.0)
        self._order_inputs()
        work = [
            c.sample(self._sampler, self._runs, sweeps, count, partial(self.measure, n)) for n, c in enumerate(chains)
        ]
        yield from self._follow("following a similar output", work, 0, count)
        self.fit.rounds = 1

    def _judging(self) -> Job[None]:
        yield from ()

    def _clusterings(self) -> tuple[Clustering, ...]:
        return super()._clusterings() if self._starting else self.fit.clusterings


def _start(chain: Chain, starter: Starter, state: Arrays) -> Iterator[None]:
    chain.state = starter(state, chain.rng)
    yield


def falls_short(brief: OutputResult, guide: OutputResult, leader: OutputResult) -> bool:
    """Tell whether a brief fit may have missed something.

    It may if it fails a check that the full fit at the head of its line passed, or leaves far more as noise.
    """
    failed = {each.code for each in brief.diagnosed(*HELD_OUT_CODES, "disputed")}
    if set(brief.unexplained) - set(leader.unexplained) or any(not leader.diagnosed(code) for code in failed):
        return True
    now, before, first = ((each.noise_share and each.noise_share.estimate) or 0 for each in (brief, guide, leader))
    return now > min(1.5 * before, 3 * first) + _TRIFLE


def led_by(brief: OutputResult, leader: OutputResult) -> OutputResult:
    """Give a brief fit's result its leader's convergence, and say so."""
    text = (
        f"To save time, this output had a brief fit of {_DRAWS} draws, which began from a similar output's. Its "
        f"intervals' ends are rougher, and convergence was tested only on {leader.name}, which was fitted in full. "
        "Analyse it alone, or continue the fit, for a full one."
    )
    told = [note("brief_fit", text), *brief.diagnostics]
    if not leader.converged:
        text = f"The chains had not converged for {leader.name}, from whose fit this one began. Continue the fit."
        told.insert(0, warning("not_converged", text))
    told.sort(key=lambda each: each.level != "warning")
    return brief.model_copy(update={"converged": leader.converged, "diagnostics": tuple(told)})
