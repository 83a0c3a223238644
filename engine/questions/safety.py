"""Safe ranges: the inputs' box is peeled where the limit is likeliest (Friedman and Fisher 1999), until it is safe."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.answers import LimitResult, SafeRanges
from engine.arrays import Array, Arrays
from engine.estimates import Estimate
from engine.inputs.tabulated import Categorical
from engine.jobs import Job, Progress
from engine.questions.events import Event
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.rarity import aim_at, mean_chances
from engine.questions.summaries import by_mean, ends

_POINTS, _DRAWS, _SIZES = 32768, 10, (8192, 32768)
_LEAST_MASS, _PEEL, _MOST_INPUTS = 0.01, 0.02, 8
_SLICES = np.array([_PEEL, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7])  # of what is left; thick ones see past a safe rim


class Cut(NamedTuple):
    """Removes an input's values below (side −1) or above (1) a value, or one of its categories (0)."""

    input: int
    side: int
    value: float

    def removes(self, values: Array) -> Array:
        return self.side * (values - self.value) > 0 if self.side else values == self.value


def safe_ranges(case: Case, event: Event, limit: LimitResult, target: float) -> Job[SafeRanges]:
    """Find the first box, along the peeling, whose chance has its whole interval under the target."""
    if (limit.chance.high or 0) <= target:
        return SafeRanges(target=target, mass=1, chance=limit.chance)
    ranked = sorted(enumerate(limit.inputs), key=lambda pair: -(pair[1].measures["sobol_total"].estimate or 0))
    inputs = [j for j, each in ranked if each.verdict == "influential"] or [j for j, _ in ranked[:1]]
    yield Progress(f"{event.output}: finding safe ranges", 1.0)
    cloud = case.cloud(_POINTS, aim_at(case, event), number=99)
    x = case.points(cloud)
    peeler = _Peeler(case, x, cloud.weights, mean_chances(case, event, x, _DRAWS), inputs[:_MOST_INPUTS], target)
    cuts, near, mass = yield from peeler.peeling([])
    for start in peeler.coarse_starts(cuts[:near]):
        again = yield from peeler.peeling(start)
        cuts, near, mass = again if again[2] > mass else (cuts, near, mass)
    if near is None:
        return SafeRanges(target=target, mass=0, chance=Estimate(estimate=None))

    def question(at: Integrand) -> Arrays:
        steps = _lasting(cuts, at.by_input(at.x.T), set(at.relevant))
        values = at.weights, at.weights * at.belief.chances(event, at.mixture(at.x))
        masses, sums = (np.cumsum(np.bincount(steps, each, len(cuts) + 1)[::-1])[::-1] for each in values)
        return {"chances": sums / np.maximum(masses, 1e-300)}

    aim = aim_at(case, event, lambda points: _lasting(cuts[:near], points.T) == near)
    chances = (yield from integrating(case, question, "checking safe ranges", _SIZES, aim))["chances"]
    if not len(safe := near - 1 + np.flatnonzero(ends(chances[:, near - 1 :])[2] <= target)):
        return SafeRanges(target=target, mass=0, chance=Estimate(estimate=None))
    mass = np.mean(_lasting(cuts[: safe[0]], case.points(case.cloud(_POINTS)).T) == safe[0])
    return SafeRanges(target=target, mass=mass, chance=by_mean(chances[:, safe[0]]), **_box(case, cuts[: safe[0]]))


class _Peeler(NamedTuple):
    case: Case
    x: Array
    weights: Array
    chances: Array
    inputs: Sequence[int]
    target: float

    def coarse_starts(self, made: list[Cut]) -> list[list[Cut]]:
        """List other beginnings. Dropping a level first removes much, but can spare many thin cuts."""
        discrete = [j for j in self.inputs if self.case.inputs.marginals[j].discrete]
        starts = [[cut for cut in made if cut.input in discrete]]
        for j in discrete:
            rows = np.argsort(self.x[:, j])
            offers = sorted(_offers(self.case, j, self.x[rows, j], self.weights[rows], self.chances[rows]))
            starts.append([cut for _, cut in offers[-1:]])
        return [start for n, start in enumerate(starts) if start and start not in starts[:n]]

    def peeling(self, first: list[Cut]) -> Job[tuple[list[Cut], int | None, float]]:
        """Give all the cuts, after the `first`; how many bring the mean chance to the target; and the mass left."""
        case, x, weights, chances, inputs, target = self
        orders, inside = {j: np.argsort(x[:, j]) for j in inputs}, np.ones(len(x), bool)
        cuts, near, mass = list[Cut](), None, 0.0
        while weights[inside].sum() > _LEAST_MASS:
            orders = {j: rows[inside[rows]] for j, rows in orders.items()}
            offers = (_offers(case, j, x[rows, j], weights[rows], chances[rows]) for j, rows in orders.items())
            worst, cut = (1.0, first[len(cuts)]) if len(cuts) < len(first) else max(chain(*offers), default=(0.0, None))
            if not worst or not cut:
                break
            cuts.append(cut)
            inside &= ~cut.removes(x[:, cut.input])
            if not near and weights[inside] @ (chances[inside] - target) <= 0:
                near, mass = len(cuts), weights[inside].sum()
            yield Progress(f"{case.fitted.sample.output.name}: finding safe ranges", 1.0)
        return cuts, near, mass


def _offers(case: Case, j: int, values: Array, weights: Array, chances: Array) -> Iterator[tuple[float, Cut]]:
    """Give an input's possible cuts, each after the chance in what lies that way. The values are in order."""
    if values[0] == values[-1]:
        return
    if isinstance(case.inputs.marginals[j], Categorical):
        masses, sums = (np.bincount(values.astype(int), each) for each in (weights, weights * chances))
        yield from ((sums[k] / masses[k], Cut(j, 0, k)) for k in np.flatnonzero(masses).tolist())
        return
    for side in -1, 1:
        rising, masses, sums = (
            -side * values[::-side],
            *(np.cumsum(each[::-side]) for each in (weights, weights * chances)),
        )
        kept = np.searchsorted(rising, rising[np.searchsorted(masses, _SLICES * masses[-1])], "right")
        if len(kept := kept[kept < len(values)]):
            yield float((sums / masses)[kept - 1].max()), Cut(j, side, -side * rising[kept[0]])


def _lasting(cuts: Sequence[Cut], x: Array, known: set[int] | None = None) -> Array:
    """Count the cuts that each point (inputs, points) outlasts. Only cuts of the `known` inputs count."""
    steps = np.full(x.shape[1], len(cuts))
    for j, side in {(cut.input, cut.side) for cut in cuts if known is None or cut.input in known}:
        numbers, values = np.array([(n, cut.value) for n, cut in enumerate(cuts) if cut[:2] == (j, side)]).T
        if side:  # the cuts move inwards, so the first that removes a point is found by bisection
            first = np.searchsorted(-side * values, -side * x[j], "right")
        else:
            first = np.argmax(np.vstack([values[:, None] == x[j], np.ones(x.shape[1], bool)]), axis=0)
        steps = np.minimum(steps, np.append(numbers, len(cuts)).astype(int)[first])
    return steps


def _box(case: Case, cuts: Sequence[Cut]) -> dict[str, dict]:
    last = {(cut.input, cut.side): cut.value for cut in cuts}
    ranges, levels = {}, {}
    for j in sorted({cut.input for cut in cuts}):
        name, law = case.inputs.names[j], case.inputs.marginals[j]
        if isinstance(law, Categorical):
            levels[name] = tuple(each for k, each in enumerate(law.names) if law.masses[k] and (j, 0, k) not in cuts)
        else:
            ranges[name] = last.get((j, -1)), last.get((j, 1))
    return {"ranges": ranges, "levels": levels}
