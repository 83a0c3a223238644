"""Turns a fit's draws into the result for one output."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, note, warning
from engine.estimates import Checks, Curve, Estimate, InputResult, SetResult
from engine.fitting import checks
from engine.fitting.convergence import MOST_RHAT
from engine.fitting.refining import refining
from engine.fitting.residuals import structure_left
from engine.fitting.rounds import Rounds
from engine.jobs import Job, Progress, in_parallel
from engine.measures.posterior.integration import OVERALL
from engine.measures.structure import Structure
from engine.measures.verdicts import SURE, Evidence, rank_probabilities, surely
from engine.models.law import Law
from engine.output import OutputResult
from engine.wording import counted

_CHECKED_DRAWS, _RESIDUAL_DRAWS = 128, 16
_NO_NOISE = 0.005  # of the output's spread
_FAR_APART = 1.2  # an R-hat that shows chains in different places, and not just too few draws
_UNBOUNDED = Estimate(estimate=None, unbounded=True)


def estimate(draws: Array, **diagnostics: float) -> Estimate:
    if not np.isfinite(draws).all():
        return Estimate(estimate=None)
    low, median, high = np.quantile(draws, [0.025, 0.5, 0.975], method="weibull")  # few draws then cover as many do
    known = {name: float(value) for name, value in diagnostics.items() if np.isfinite(value)}
    mean = draws.mean()  # it can lie beyond an end when nearly every draw is exactly zero
    return Estimate(estimate=mean, low=min(low, mean), high=max(high, mean), median=median, **known)


class Summary:
    def __init__(self, rounds: Rounds) -> None:
        self._rounds, self._fit, self._problem = rounds, rounds.fit, rounds.problem
        self._sample, self._settings = self._problem.sample, self._problem.settings
        self._rng = np.random.default_rng(self._settings.seed)

    def run(self) -> Job[OutputResult]:
        """Make the result, and leave the final draws in the fit."""
        sample, inputs, grounds = self._sample, self._problem.inputs, self._problem.grounds
        refined = yield from refining(self._rounds)
        self._fit.posterior = posterior = refined.posterior
        yield Progress(f"{sample.output.name}: checking the fit", 1.0)
        held_out = self._checks()
        structure = structure_left(self._laws[:: max(1, len(self._laws) // _RESIDUAL_DRAWS)], self._problem)
        measures = [self._measures(j, direct.unbounded) for j, direct in enumerate(held_out.direct_mi)]
        if inputs.as_run:
            names = checks.disputed(
                held_out, sample.names, [each["mi"] for each in measures], set().union(*inputs.blocks)
            )
            held_out = held_out.model_copy(update={"disputed": names})
        results = self._inputs(measures, refined.curves, held_out, structure)
        small = np.concatenate(posterior[OVERALL])[:, [result.verdict == "negligible" for result in results]]
        diagnostics = (
            *self._on_chains(),
            *checks.judge_held_out(held_out),
            *checks.judge_dispute(held_out),
            *grounds.diagnostics(structure, bool(np.mean(small.sum(axis=1) > grounds.threshold) > 0.5)),
            *self._problem.sampler.remarks(self._fit.draws),
            *refined.notes,
            *inputs.diagnostics,
            *sample.diagnostics,
        )
        return grounds.output_result(
            sample,
            model=self._settings.model,
            converged=not self._rounds.unsettled.any(),
            diagnostics=diagnostics,
            inputs=results,
            sets=self._sets(),
            entropy=estimate(posterior["entropy"]),
            noise_share=estimate(posterior["noise_share"]),
            unexplained=grounds.names(structure.involved),
            checks=held_out,
        )

    @cached_property
    def _laws(self) -> list[Law]:
        return [self._fit.law(draw) for draw in self._fit.spaced_draws(_CHECKED_DRAWS)]

    def _checks(self) -> Checks:
        runs, draws = checks.some_runs(self._sample, self._rng), self._fit.spaced_draws(_CHECKED_DRAWS)
        exact = in_parallel(lambda draw: self._problem.sampler.held_out(draw, runs), draws)
        predictions = checks.predict_unseen(self._laws, list(exact), self._sample, runs)
        return checks.summarise(predictions, self._sample, runs, self._problem.direct_mi, self._rng)

    def _measures(self, j: int, fixes_output: bool) -> dict[str, Estimate]:
        matters = np.median(self._fit.posterior[OVERALL][..., j]) > self._problem.grounds.threshold
        infinite = {"fixes_output": fixes_output, "noise_free": matters and self._is_noise_free, None: False}
        measures = self._rounds.integrator.measures
        return {m.key: _UNBOUNDED if infinite[m.infinite_when] else self._estimate(m.key, j) for m in measures}

    def _inputs(
        self, measures: list[dict[str, Estimate]], curves: list[Curve], held_out: Checks, structure: Structure
    ) -> tuple[InputResult, ...]:
        decisive = [each["mi"].unbounded for each in measures]
        ranks = rank_probabilities(np.where(decisive, np.inf, np.concatenate(self._fit.posterior["mi"])), self._rng)
        return tuple(
            self._problem.grounds.input_result(
                j,
                self._evidence(j, held_out),
                structure,
                distribution=marginal.describe(),
                measures=measures[j],
                rank_probabilities=ranks[j].tolist(),
                curve=curves[j],
            )
            for j, marginal in enumerate(self._problem.inputs.marginals)
        )

    def _evidence(self, j: int, held_out: Checks) -> Evidence:
        posterior, inputs = self._fit.posterior, self._problem.inputs
        alone, in_all = (posterior[key][..., j] > self._problem.grounds.threshold for key in ("mi", OVERALL))
        chance, block = np.mean(alone | in_all), next((list(block) for block in inputs.blocks if j in block), [])
        small = chance <= 1 - SURE
        shares_an_effect = small and block and np.mean([law.uses[block].any() for law in self._laws]) > 0.5
        room_for_more = float(posterior["noise_share"].mean()) > 2 * self._settings.request.threshold
        return Evidence(
            surely(chance),
            bool(alone.mean() >= 0.5),
            bool(in_all.mean() >= 0.5),
            dependent=bool(block),
            fixes_output=held_out.direct_mi[j].unbounded,
            confounded=bool(shares_an_effect and inputs.nearly_fixed(j)),
            chains_apart=self._worst_rhat > _FAR_APART and room_for_more,
            disputed=self._sample.names[j] in (held_out.disputed or ()),
        )

    @cached_property
    def _worst_rhat(self) -> float:
        """The largest R-hat among the inputs that have not converged; 1 if all have."""
        rhats = [found.rhat[self._rounds.unsettled] for found in self._rounds.convergence.values()]
        return float(np.fmax.reduce(rhats, axis=None, initial=1))

    @cached_property
    def _is_noise_free(self) -> bool:
        law = self._fit.law(self._fit.draws[-1])
        weights, means, scales = law.mixture(self._sample.x[:: 1 + len(self._sample.y) // 500])
        centres = (weights * means).sum(axis=0)
        variances = (weights * (scales**2 + (means - centres) ** 2)).sum(axis=0)
        return law.warp.continuous and np.median(variances) < _NO_NOISE**2 * centres.var()

    def _estimate(self, key: str, j: int) -> Estimate:
        draws = self._fit.posterior[key][..., j]
        if key not in self._rounds.convergence:
            return estimate(draws)
        rhat, ess, mcse = self._rounds.convergence[key]
        return estimate(draws, rhat=rhat[j], ess=ess[j], mcse=mcse[j])

    def _sets(self) -> tuple[SetResult, ...]:
        found = zip(self._rounds.integrator.sets, np.moveaxis(self._fit.posterior["sets"], 2, 0), strict=True)
        return tuple(item.model_copy(update={"mi": estimate(draws)}) for item, draws in found)

    def _on_chains(self) -> Iterator[Diagnostic]:
        if (wanting := self._rounds.unsettled).any():
            names = ", ".join(np.array(self._sample.names)[wanting][:6])
            text = (
                f"The chains have not converged for {names} (R-hat up to "
                f"{self._worst_rhat:.2f}; it should be under {MOST_RHAT}), so another seed would give somewhat "
                "different figures. Continue the fit, or raise the effort."
            )
            yield warning("not_converged", text)
        if self._rounds.started_anew:
            text = "The stored chains came from another version's sampler, so new ones were run, for at least as long."
            yield note("chains_started_anew", text)
        if self._fit.restarts:
            times = counted(self._fit.restarts, "time")
            text = f"During the warm-up, a chain that was stuck was restarted from the best one ({times})."
            yield note("chains_restarted", text)
