"""From a fit's draws to the result for one output."""

import numpy as np

from engine.arrays import Array, Arrays
from engine.fitting import checks
from engine.fitting.convergence import MOST_RHAT
from engine.fitting.rounds import Rounds
from engine.jobs import Job, Progress, in_parallel
from engine.measures.direct.quick import quick_mi
from engine.measures.posterior import verdicts
from engine.measures.posterior.gauge import EFFECT, QUIET
from engine.measures.ranking import rank_probabilities
from engine.result import Checks, Curve, Estimate, InputResult, OutputResult, SetResult

_FINE_DRAWS, _CHECKED_DRAWS = 8, 128
_NO_NOISE = 0.005  # of the output's spread
_UNBOUNDED = Estimate(estimate=None, unbounded=True)
_AT_MOST_ONE = ("first_order", "delta", "hellinger", "ks", "kuiper", "gini_invariant", "dcor", "noise_share")


def estimate(draws: Array, **diagnostics: float) -> Estimate:
    if not np.isfinite(draws).all():
        return Estimate(estimate=None)
    low, median, high = np.quantile(draws, [0.025, 0.5, 0.975])
    known = {name: float(value) for name, value in diagnostics.items() if np.isfinite(value)}
    mean = draws.mean()  # it can lie beyond an end when nearly every draw is exactly zero
    return Estimate(estimate=mean, low=min(low, mean), high=max(high, mean), median=median, **known)


class Summary:
    def __init__(self, rounds: Rounds) -> None:
        self._rounds, self._fit, self._problem = rounds, rounds.fit, rounds.problem
        self._sample, self._settings = self._problem.sample, self._problem.settings
        self._rng = np.random.default_rng(self._settings.seed)

    def run(self) -> Job[OutputResult]:
        """Also leaves the final draws in the fit."""
        sample, inputs = self._sample, self._problem.inputs
        curves = yield from self._refine()
        yield Progress(f"{sample.output.name}: checking the fit", 1.0)
        evidence, posterior = self._checks(), self._fit.posterior
        results = self._inputs(curves, [direct.unbounded for direct in evidence.direct_mi])
        comparable = not self._settings.distributions.names
        warnings, notes = self._problem.model.remarks(self._fit.draws)
        small = [result.verdict == "negligible" for result in results]
        if verdicts.add_up(np.concatenate(posterior[EFFECT])[:, small], self._settings.request.threshold):
            warnings.append("The negligible inputs matter together: each can be fixed, but not all of them at once.")
        doubts = checks.doubts(evidence, sample.names, [result.measures["mi"] for result in results], comparable)
        return OutputResult(
            name=sample.output.name,
            model=self._settings.model,
            runs_used=len(sample.y),
            runs_excluded=sample.runs_excluded,
            converged=not self._rounds.unsettled.any(),
            warnings=(*self._unsettled(), *doubts, *warnings, *inputs.warnings, *sample.warnings),
            notes=(*notes, *inputs.notes),
            inputs=results,
            sets=self._sets(),
            entropy=estimate(posterior["entropy"]),
            noise_share=estimate(posterior["noise_share"]),
            checks=evidence,
            exclusions=sample.exclusions,
            series=sample.series,
            time=sample.time,
        )

    def _refine(self) -> Job[Arrays]:
        """Correct the draws' figures, and return the mean separation curves."""
        chains, gauge, model = self._fit.chains, self._rounds.gauge, self._problem.model
        quiet = chains[0].figures[-1]["noise_share"] < QUIET  # then draws differ little, and each costs more
        kept, count = len(chains[0].draws), _FINE_DRAWS // (2 if quiet else 1)
        picks = [(n % len(chains), -1 - n * kept // count) for n in range(count)]

        def refine(pick: tuple[int, int]) -> tuple[Arrays, Arrays]:
            chain, back = chains[pick[0]], pick[1]
            return gauge.fine(model.law(chain.draws[back]), [pick[0], len(chain.figures) + back], chain.figures[back])

        found = []
        for each in in_parallel(refine, picks):
            found.append(each)
            yield Progress(f"{self._sample.output.name}: refining the measures", 1.0)
        coarse = [chains[number].figures[back] for number, back in picks]
        posterior = gauge.corrected(self._fit.coarse_figures(), coarse, [figures for figures, _ in found])
        posterior |= {key: np.minimum(posterior[key], 1) for key in _AT_MOST_ONE if key in posterior}
        if "mi_index" in self._settings.request.measures:
            entropy = posterior["entropy"][..., None]
            posterior["mi_index"] = posterior["mi"] / np.where(entropy > 0, entropy, np.nan)
        self._fit.posterior = posterior
        return {key: np.mean([curves[key] for _, curves in found], axis=0) for key in found[0][1]}

    def _checks(self) -> Checks:
        laws = [self._problem.model.law(draw) for draw in self._fit.spaced_draws(_CHECKED_DRAWS)]
        predictions = checks.predict(laws, self._sample, checks.some_runs(self._sample, self._rng), leave_out=True)
        return checks.summarise(predictions, quick_mi(self._sample.representative, self._settings.seed), self._rng)

    def _inputs(self, curves: Arrays, decisive: list[bool]) -> tuple[InputResult, ...]:
        posterior, inputs, gauge = self._fit.posterior, self._problem.inputs, self._rounds.gauge
        ranks = rank_probabilities(np.where(decisive, np.inf, np.concatenate(posterior["mi"])), self._rng)
        noise_free, results = self._is_noise_free(), []
        for j, (name, marginal) in enumerate(zip(inputs.names, inputs.marginals, strict=True)):
            effect, threshold = posterior[EFFECT][..., j], self._settings.request.threshold
            dependent = any(j in block for block in inputs.blocks)
            verdict, note = verdicts.judge(posterior["mi"][..., j], effect, threshold, dependent)
            measures = {measure.key: self._estimate(measure.key, j) for measure in gauge.measures}
            infinite = {"total_mi"} if noise_free and np.median(effect) > threshold else set()
            if decisive[j]:
                infinite |= {"mi", "mi_index"}
                verdict, note = "influential", "It fixes the output exactly, so its MI is unbounded."
            centres = gauge.centres[j]
            distances = {key: values[j, : len(centres)].tolist() for key, values in curves.items()}
            results.append(
                InputResult(
                    name=name,
                    distribution=marginal.describe(),
                    verdict=verdict,
                    note=note,
                    measures=measures | dict.fromkeys(infinite & measures.keys(), _UNBOUNDED),
                    rank_probabilities=ranks[j].tolist(),
                    curve=Curve(centres=centres.tolist(), distances=distances),
                )
            )
        return tuple(results)

    def _is_noise_free(self) -> bool:
        law = self._problem.model.law(self._fit.draws[-1])
        weights, means, scales = law.mixture(self._sample.x[:: 1 + len(self._sample.y) // 500])
        centres = (weights * means).sum(axis=0)
        variances = (weights * (scales**2 + (means - centres) ** 2)).sum(axis=0)
        return law.warp.continuous and np.median(variances) < _NO_NOISE**2 * centres.var()

    def _estimate(self, key: str, j: int) -> Estimate:
        draws = self._fit.posterior[key][..., j]
        if key not in self._rounds.diagnostics:
            return estimate(draws)
        rhat, ess, mcse = self._rounds.diagnostics[key]
        return estimate(draws, rhat=rhat[j], ess=ess[j], mcse=mcse[j])

    def _sets(self) -> tuple[SetResult, ...]:
        posterior, names, results = self._fit.posterior, self._sample.names, []
        for number, item in enumerate(self._rounds.gauge.sets):
            draws = posterior["joint"][..., number] - posterior["given"][..., number]
            if item.kind == "interaction":
                draws = draws - sum(posterior["mi"][..., names.index(name)] for name in item.inputs)
            results.append(item.model_copy(update={"mi": estimate(draws)}))
        return tuple(results)

    def _unsettled(self) -> list[str]:
        wanting = self._rounds.unsettled
        if not wanting.any():
            return []
        names = ", ".join(np.array(self._sample.names)[wanting][:6])
        worst = np.nanmax([found.rhat[wanting] for found in self._rounds.diagnostics.values()])
        return [
            f"The chains have not converged for {names} (R-hat up to {worst:.2f}; it should be under {MOST_RHAT}), so "
            "another seed would give somewhat different figures. Continue the fit, or raise the effort."
        ]
