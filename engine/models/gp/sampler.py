"""Samples the Gaussian process."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from engine.arrays import Array, Arrays
from engine.designs.idle import idle_inputs
from engine.designs.labels import labelled
from engine.diagnostics import Diagnostic, note
from engine.models.expansion.basis import Axis
from engine.models.expansion.runs import Expansion, describe_inputs
from engine.models.expansion.warps import Candidates, families
from engine.models.gp import bending
from engine.models.gp.hamiltonian import FIRST_STEP, Tuning, move
from engine.models.gp.held_out import HeldOutLaw
from engine.models.gp.law import reader
from engine.models.gp.posterior import Posterior
from engine.models.gp.priors import ProcessPriors
from engine.models.gp.process import CLIMBED_RUNS, MOST_RUNS, Process
from engine.models.gp.search import Mode, Search
from engine.models.gp.training import MOST_INPUTS, Training
from engine.models.law import Law
from engine.models.model import Reader
from engine.models.sampler import MarkovSampler, Starter
from engine.models.validation import check_layout, require, within
from engine.runs.sample import Sample
from engine.wording import counted


class ProcessSampler(MarkovSampler):
    sweep_worth = 8.0  # a sweep is one leapfrog step; a trajectory is followed whenever one is owed

    def __init__(self, sample: Sample, priors: ProcessPriors, logarithmic: Sequence[bool]) -> None:
        """Set up the sampler. `logarithmic` tells which inputs enter on a log scale."""
        self._expansion = Expansion(sample, logarithmic, list(idle_inputs(sample.design, sample.y)), spiked=False)
        support = self._expansion.support
        self._warps = Candidates(support, families(support, priors.warp))
        self._search = Search(priors, self._warps, float(support.rounding**2))
        self._all = Training.of(self._expansion, priors.most_ridges, MOST_RUNS)
        self._runs, self._process = self._expansion.rows[self._all.rows], Process(self._search, self._all)

    def without(self, runs: Array) -> Self:
        part, kept = copy(self), np.flatnonzero(~np.isin(self._runs, runs))
        part._process = Process(self._search, self._all.part(kept), self._process)
        return part

    @property
    def needs_clear_lead(self) -> bool:
        """It does if it leaves out most of the runs, or if most are bounded on one side only: those mix slowly."""
        runs = self._all
        is_open = runs.is_interval & np.isin(runs.segments, [0, len(self._expansion.support.knots)])
        return len(runs) < len(self._expansion.rows) / 2 or bool(is_open.mean() > 0.5)

    def preparing(self) -> Iterator[None]:
        return self._process.searching()

    def start(self, rng: np.random.Generator, hinted: tuple[int, ...] = ()) -> Arrays:
        return self._near(self._process.mode(hinted), FIRST_STEP, rng)

    def following(self, guide: Self, state: Arrays) -> Starter:
        """Climb from the guide's mode to this output's."""
        ridges, warp = int(state["ridges"]), self._warps.like(guide._warps, int(state["warp"]))
        start = self._search.posterior(self._all.first(CLIMBED_RUNS), warp, ridges, state["mode"])
        is_alike = len(start.layout) == len(start.theta) and np.array_equal(self._all.inputs, guide._all.inputs)
        if not is_alike or not np.isfinite(start.log_density):
            raise ValueError
        mode = self._search.rescaled(Mode(warp, start))
        return lambda state, rng: self._near(mode, float(state["step"]), rng)

    def _near(self, found: Mode, step: float, rng: np.random.Generator) -> Arrays:
        """Start from a draw of the normal approximation at a mode, drawn in if it lands far down a slope."""
        warp, mode = found
        latent = np.append(mode.latent, self._process.training.latent(mode.base)[len(mode.latent) :])
        state = {
            "warp": np.array(warp),
            "ridges": np.array(mode.layout.ridges),
            "owed": np.array(0),
            "mode": mode.theta,
        }
        centre = self._posterior(state | {"parameters": mode.theta, "stretch": np.array(0.0), "latent": latent})
        tuning = Tuning(centre.information, np.array(step), np.array(0))
        shift = tuning.scatter() @ rng.standard_normal(len(centre.point))
        tries = (centre.at(centre.point + share * shift) for share in (1, 0.5, 0.25))
        near = (each for each in tries if each.log_density > centre.log_density - len(shift))
        return self._state(state | tuning._asdict(), next(near, centre), rng)

    def pursue(self, state: Arrays, sets: Sequence[tuple[int, ...]], rng: np.random.Generator) -> Arrays:
        hinted = tuple(sorted(set(chain(*sets))))
        plain, rival = (self._search.evidence(self._process.mode(each)) for each in ((), hinted))
        return self.start(rng, hinted) if rival > plain else state

    def _posterior(self, state: Arrays) -> Posterior:
        return self._process.posterior(int(state["warp"]), int(state["ridges"]), state)

    def _state(self, state: Arrays, now: Posterior, rng: np.random.Generator) -> Arrays:
        return state | self._process.remember(now) | {"seed": np.array(rng.integers(2**63))}

    def advance(self, state: Arrays, rng: np.random.Generator, sweeps: int, tuning: bool) -> Arrays:
        now, tuned = self._posterior(state), _tuning(state)
        owed = int(state["owed"]) + sweeps
        while owed > 0:
            now, chance = move(now.imputed(rng), tuned, rng)
            owed -= tuned.leaps
            tuned = tuned.learned(now, chance) if tuning else tuned
        return self._state(state | tuned._asdict() | {"owed": np.array(owed)}, now, rng)

    def trace(self, state: Arrays) -> dict[str, float]:
        now = self._posterior(state)
        sizes, noise = np.exp(now.theta[now.layout.sizes]), now.covariance.noise
        return {
            "Log-likelihood": now.log_likelihood
            + self._search.log_jacobian(int(state["warp"]), self._process.training),
            "Noise": float(np.sqrt(noise) / now.z.std()),
            "Interaction": float(np.sum(sizes / (1 + sizes))),
            "Bend of the scale": float(np.linalg.norm(now.theta[now.layout.bends])),
        }

    def draw(self, state: Arrays) -> Arrays:
        now, centres = self._posterior(state), self._search.centres(int(state["warp"]))
        series = self._process.series(now).draw(now.z, np.random.default_rng(int(state["seed"])))
        bends = now.theta[now.layout.bends]
        warp = {"warp": state["warp"], "bends": np.append(now.stretch - bends @ centres[1:], bends)}
        origin = {"parameters": now.theta, "imputed": now.latent[now.training.is_interval].astype(np.float32)}
        return series | warp | origin

    def _origin(self, draw: Arrays) -> Posterior:
        """Rebuild the posterior that a draw came from."""
        training, warp = self._process.training, int(draw["warp"])
        latent = training.latent(self._warps.values[warp])
        latent[training.is_interval] = draw["imputed"]
        stretch = np.array(draw["bends"][0] + draw["bends"] @ self._search.centres(warp))
        return self._process.posterior(warp, len(draw["ridges"]), draw | {"latent": latent, "stretch": stretch})

    def held_out(self, draw: Arrays, runs: Array) -> Law:
        now, law, sample = self._origin(draw), self._reader(draw), self._expansion.sample
        _, (means,), (scales,) = law.mixture(sample.x[runs])
        by_point = np.full(sample.points.max() + 1, -1)  # a fitted run stands for its replicates
        by_point[sample.points[self._runs]] = np.arange(len(self._runs))
        known = (places := by_point[sample.points[runs]]) >= 0
        kriging = self._process.kriging(now, places[known], labelled(sample.design.blocks[self._runs]))
        means[known], scales[known] = kriging.weights @ now.z, np.sqrt(kriging.variances)
        return HeldOutLaw(means, scales, law.warp)

    @cached_property
    def _reader(self) -> Reader:
        return reader(self.describe())

    def describe(self, draws: Sequence[Arrays] | None = None) -> Arrays:
        basis, factors, numbers = self._all.basis, None, np.arange(len(self._warps.values))
        if draws is not None:
            factors = np.concatenate([d["axes"] for d in draws]), np.concatenate([d["functions"] for d in draws])
            numbers = np.unique([draw["warp"] for draw in draws])
        axes = [*self._expansion.axes, *[Axis()] * self._search.priors.most_ridges]
        waves = {"grid": bending.GRID, "waves": self._search.waves}
        return describe_inputs(axes, basis, factors) | self._warps.describe(numbers) | waves

    def check_state(self, state: Arrays) -> None:
        require(within(state["warp"], 0, len(self._warps.values) - 1), "warp")
        require(within(state["ridges"], 0, self._search.priors.most_ridges), "ridges")
        layout = self._search.posterior(self._process.training, 0, int(state["ridges"].sum())).layout
        moving = 1 + len(layout) - layout.bends.start if self._process.is_held else len(layout)
        shapes = {
            "parameters": (len(layout),),
            "mode": (len(layout),),
            "latent": (len(self._process.training),),
            "information": (moving, moving),
        }
        whole = dict.fromkeys(("warp", "ridges", "seed", "moves", "owed"), (int, ()))
        check_layout(state, whole | {name: (float, shapes.get(name, ())) for name in (*shapes, "step", "stretch")})
        require(all(np.isfinite(values).all() for values in state.values()), "state")
        require(min(state["seed"], state["moves"]) >= 0 and within(state["step"], 1e-300, 1), "tuning")
        require(within(state["owed"], -100, 0), "tuning")
        _tuning(state).scatter()
        require(np.isfinite(self._posterior(state).log_density), "state")

    def remarks(self, draws: Sequence[Arrays]) -> Iterator[Diagnostic]:
        names, last = self._warps.names, self._origin(draws[-1])
        scales = [str(names[draw["warp"]]) for draw in draws if len(names) > 1]
        shared = np.median([np.exp(draw["parameters"][last.layout.offsets]).sum() for draw in draws]) / last.z.var()
        yield from self._expansion.remarks(len(self._all), scales, float(shared))
        if self._process.is_held:
            text = (
                "With this many runs, the Gaussian process's smoothness was not sampled: it was fixed at its likeliest "
                f"value on {min(len(self._all), CLIMBED_RUNS):,} of them."
            )
            yield note("covariance_fixed", text)
        if left_out := int(np.count_nonzero(self._expansion.basis.functions)) - len(self._all.inputs):
            text = (
                f"The Gaussian process took the {MOST_INPUTS} inputs with the clearest effects of their own, and "
                f"counted {counted(left_out, 'other')} as noise."
            )
            yield note("inputs_screened", text)


def _tuning(state: Arrays) -> Tuning:
    return Tuning(*(state[name] for name in Tuning._fields))
