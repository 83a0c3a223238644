"""The integration behind every question: each draw on a small cloud, and a few on large ones to correct them all."""

from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.arrays import Array, Arrays
from engine.inputs.joint import InputDistribution
from engine.jobs import Job, Progress, in_parallel
from engine.measures.posterior.correction import Check, by_kind, chosen_for_checks, rescaled, shifted
from engine.measures.posterior.moments import Scale, moments
from engine.measures.posterior.nodes import widened
from engine.models.law import Mixture
from engine.questions.clouds import Aim, Cloud
from engine.questions.fitted import Fitted

_CHECKS = 8
_MOST_KEPT = 2**18  # values of a cloud that is kept for the next question


@dataclass(frozen=True, eq=False)
class Case:
    """A fit under one input distribution. A decision also needs the fits of `others` of the outputs."""

    fitted: Fitted
    inputs: InputDistribution
    others: tuple[Fitted, ...] = ()

    @classmethod
    def present(cls, fitted: Fitted) -> Case:
        return cls(fitted, fitted.problem.inputs)

    @cached_property
    def scales(self) -> list[Scale]:
        return [Scale.of(each.sample.y, self.inputs.as_run) for each in (self.fitted, *self.others)]

    def cloud(self, count: int, aim: Aim | None = None, number: int = 0) -> Cloud:
        order = self.fitted.fit.order
        make = partial(Cloud.of, count, order, self.fitted.stream(number), aim)
        return make() if aim or count * len(order) > _MOST_KEPT else self.fitted.clouds.get((count, number), make)

    def points(self, cloud: Cloud) -> Array:
        """Give a cloud's points (points, inputs), under the best estimate of the input distribution."""
        return self.inputs.sample(cloud.levels.T, cloud.scores.T)[0]


class Integrand:
    """One draw at the points `x` of a cloud, under its own draw of the input distribution.

    Points have shape (points, relevant inputs), and a `place` indexes those inputs.
    """

    def __init__(self, case: Case, number: int, cloud: Cloud, is_fine: bool) -> None:
        self.case, self.belief, self.weights, self.is_fine = case, case.fitted.beliefs[number], cloud.weights, is_fine
        beliefs = [each.beliefs[number] for each in (case.fitted, *case.others)]
        self.is_aimed = cloud.is_aimed
        leaves_the_runs = cloud.is_aimed or not case.inputs.as_run
        laws = [each.law if leaves_the_runs else each.law.plain for each in beliefs]
        self._laws, self.width = laws if is_fine else [law.rough() for law in laws], len(case.inputs.names)
        self.relevant = case.inputs.relevant(np.any([law.uses for law in laws], axis=0))
        self.used = np.flatnonzero(self.belief.law.uses[self.relevant])  # the places that have a total effect
        self.inputs = case.inputs.restricted(self.relevant).vary(case.fitted.stream(*self.belief.place, 1))
        self.x = self.inputs.sample(cloud.levels[self.relevant].T, cloud.scores[self.relevant].T)[0]
        self._fresh, self.rng = cloud.fresh, np.random.default_rng(int(cloud.fresh[0, 0] * 2**52))  # the cloud's own

    def places(self, inputs: Container[int]) -> list[int]:
        return [place for place, j in enumerate(self.relevant) if j in inputs]

    def by_input(self, values: Array | Sequence[float], fill: Array | float = 0.0) -> Array:
        """Spread values, one per place, among all the inputs."""
        found = np.full((self.width, *np.shape(values)[1:]), fill)
        found[self.relevant] = values
        return found

    def keeping(self, kept: Collection[int], rows: slice) -> Array:
        """Give some of the points with the places in `kept` as they are, and the others drawn again given those."""
        return self.inputs.given(list(kept), self.x[rows], self._fresh[:, rows][self.relevant].T[:, None])[:, 0]

    def around(self, kept: Collection[int], x: Array, count: int) -> Array:
        """Give `count` points for each row of x, which share the places in `kept` with it, and all one background."""
        levels = self._fresh[:, :: len(self.weights) // count][self.relevant].T
        return self.inputs.given(list(kept), x, levels).reshape(-1, len(self.relevant))

    def mixture(self, *points: Array, output: int = 0) -> Mixture:
        """Evaluate the law at some sets of points, one after another."""
        return self._laws[output].mixture(widened(np.hstack([x.T for x in points]), self.relevant, self.width))

    def moments(self, mixture: Mixture, output: int = 0) -> tuple[Array, Array]:
        return moments(mixture, self._laws[output].warp, self.case.scales[output])


type Question = Callable[[Integrand], Arrays]


def integrating(
    case: Case,
    question: Question,
    stage: str,
    sizes: tuple[int, int],
    aim: Aim | None = None,
    signed: Container[str] = (),
) -> Job[Arrays]:
    """Give the draws of each answer. `sizes` are those of the small and the large clouds.

    Answers that are `signed` are corrected by a shift, and the others by a ratio.
    """
    is_brief, cloud, rng = case.fitted.fit.is_brief, case.cloud(sizes[0], aim), case.fitted.stream()
    step = 1 + is_brief  # a brief fit's beliefs come in pairs, of one draw each
    kinds = np.array([belief.kind for belief in case.fitted.beliefs[::step]])
    checked = chosen_for_checks(kinds, 0 if is_brief else _CHECKS)

    def answer(task: int) -> Arrays:
        if task < len(checked):
            return question(Integrand(case, step * checked[task], case.cloud(sizes[1], aim, 1 + task), True))
        return question(Integrand(case, step * (task - len(checked)), cloud, False))

    def correct(key: str, draws: Array, coarse: Arrays, fine: Arrays) -> Array:
        if key in signed:
            return shifted(draws, coarse[key], fine[key], rng)
        return rescaled(draws, coarse[key], fine[key], 0.0, rng)

    found: list[Arrays] = []
    for each in in_parallel(answer, range(len(checked) + len(kinds))):
        found.append(each)
        yield Progress(f"{case.fitted.sample.output.name}: {stage}", 1.0)
    fine, coarse = found[: len(checked)], found[len(checked) :]
    checks = [Check(kinds[number], coarse[number], each) for number, each in zip(checked, fine, strict=True)]
    corrected = by_kind(correct, {key: np.array([each[key] for each in coarse]) for key in coarse[0]}, kinds, checks)
    return {key: draws.repeat(step, axis=0) for key, draws in corrected.items()}
