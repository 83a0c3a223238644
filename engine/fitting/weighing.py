"""Weighs the members of a stack by cross-validation (stacking; Yao et al. 2018)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Array, Arrays
from engine.designs.labels import group_count, labelled
from engine.fitting import checks
from engine.fitting.chain import Chain
from engine.fitting.convergence import preparing
from engine.fitting.problem import Problem
from engine.fitting.residuals import hints_from
from engine.jobs import Job, Progress, interleave
from engine.models.law import Law
from engine.models.model import Reader
from engine.models.sampler import MarkovSampler
from engine.models.stack.parts import named
from engine.models.stack.sampler import Stack
from engine.runs.sample import Sample

LEAST_WEIGHT = 0.15
_FOLDS, _FEWEST_FOLDS, _ENOUGH_RUNS, _LARGEST_FOLD = 4, 2, 800, 500
_ENOUGH_BLOCKS, _MOST_REPEATS = 60, 3
_DRAWS, _EXACT_DRAWS = 12, 2  # a law that is exact but for the hyperparameters needs less averaging
_REPLICATES, _EM_STEPS = 64, 100
_NARROWING = 0.1  # of the checks' windows, within which two good fits would tie


@dataclass(eq=False)
class Trial:
    """One member's short chain, with one fold held out."""

    name: str
    sampler: MarkovSampler
    fold: Array
    chain: Chain
    law: Law = field(init=False)  # of the last draw
    chances: Array = field(init=False)  # of the held-out outputs

    def run(self, problem: Problem, read: Reader, hints: Sequence[tuple[int, ...]] = ()) -> Iterator[None]:
        sampler, runs, sweeps = self.sampler, len(problem.sample.y), problem.thinning(self.sampler, most_effort=1)
        if hints:
            yield from self.chain.pursue(sampler, hints)
        held_out: list[Law] = []
        for _ in range(_DRAWS):
            yield from self.chain.advance(sampler, runs, sweeps, tuning=True)
            draw = self.chain.draw(sampler)
            self.law, exact = read(named(self.name, draw)), sampler.held_out(draw, self.fold)
            held_out.append(exact or self.law)
            if exact and len(held_out) == _EXACT_DRAWS:
                break
        self.chances = checks.predict(held_out, problem.sample, self.fold, False, _NARROWING).inside


def weighing(problem: Problem, stack: Stack, read: Reader) -> Job[tuple[Stack, list[Arrays]]]:
    """Give the stack with its weights, and with any hints that the members needed; and each fold's last states."""
    rng = np.random.default_rng([problem.settings.seed, 3])
    blocks = _blocks(problem.sample)
    folds = [fold for _ in range(_repeats(blocks)) for fold in _folds(blocks, rng)]
    progress = Progress(f"{problem.sample.output.name}: comparing the models", 0.0)
    for _ in interleave([preparing(), *(member.preparing() for member in stack.members.values())]):
        yield progress
    trials = {
        name: [Trial(name, member.without(fold), fold, Chain(rng.spawn(1)[0])) for fold in folds]
        for name, member in stack.members.items()
    }
    runs, places, times = np.unique(np.concatenate(folds), return_inverse=True, return_counts=True)

    def scoring(hints: Sequence[tuple[int, ...]] = ()) -> Job[Array]:
        for _ in interleave([trial.run(problem, read, hints) for own in trials.values() for trial in own]):
            yield progress
        found = (np.concatenate([trial.chances for trial in own]) for own in trials.values())
        return np.array([np.bincount(places, each) / times for each in found])

    chances = yield from scoring()
    best = list(trials.values())[np.log(chances).sum(axis=1).argmax()]
    if hints := hints_from([trial.law for trial in best], problem):
        chances = yield from scoring(hints)
    held_back = np.array([member.needs_clear_lead for member in stack.members.values()])
    scored = labelled(blocks[runs])
    weights = stacking_weights(chances, scored, contenders(chances, scored, held_back), rng)
    kept = {name: weight for name, weight in zip(trials, weights.tolist(), strict=True) if weight}
    states = [
        {key: values for trial in fold for key, values in named(trial.name, trial.chain.state).items()}
        for fold in zip(*trials.values(), strict=True)
    ]
    return replace(stack, weights=kept, hints=hints), states


def _repeats(blocks: Array) -> int:
    """Count the splits to average over. With a few large blocks, much turns on which are held out together."""
    count = group_count(blocks)
    is_blocked = 2 * count <= len(blocks) <= _FOLDS * _LARGEST_FOLD
    return min(-(-_ENOUGH_BLOCKS // count), _MOST_REPEATS) if is_blocked else 1


def _blocks(sample: Sample) -> Array:
    """Label the runs by the design's blocks or, if those are too few to share out, by points or one by one."""
    choices = (each for each in (sample.design.blocks, sample.points) if group_count(each) >= 2 * _FOLDS)
    return next(choices, np.arange(len(sample.y)))


def _folds(blocks: Array, rng: np.random.Generator) -> list[Array]:
    """Split the runs by whole blocks. Of many runs, only enough are held out."""
    places = rng.permutation(group_count(blocks))[blocks]
    count = int(np.clip(np.ceil(_FOLDS * _ENOUGH_RUNS / len(blocks)), _FEWEST_FOLDS, _FOLDS))
    shares = int(np.clip(len(blocks) / _LARGEST_FOLD, _FOLDS, max(group_count(blocks), _FOLDS)))
    return [np.flatnonzero(places % shares == number) for number in range(count)]


def contenders(chances: Array, blocks: Array, held_back: Array) -> Array:
    """Tell which members may have weight. One that is `held_back` must be clearly the best."""
    if held_back.all():
        return held_back
    scores = np.log(chances)
    gains = scores - scores[~held_back][scores[~held_back].sum(axis=1).argmax()]
    return ~held_back | np.array([row.mean() > 2 * checks.error_by_block(row, blocks) for row in gains])


def stacking_weights(chances: Array, blocks: Array, allowed: Array, rng: np.random.Generator) -> Array:
    """Find the mixture of the rows with the best mean log chance, by EM. Weights too small to pay for become zero.

    The weights are averaged over a Bayesian bootstrap of the blocks, so that a model is not dropped by luck.
    """
    shares = rng.dirichlet(np.ones(group_count(blocks)), _REPLICATES)[:, blocks]
    shares, weights = shares / shares.sum(axis=1, keepdims=True), np.tile(allowed, (_REPLICATES, 1))
    for _ in range(_EM_STEPS):
        weights = weights * ((shares / (weights @ chances)) @ chances.T)
    weights = weights.mean(axis=0)
    weights[weights < min(LEAST_WEIGHT, weights.max())] = 0
    return weights / weights.sum()
