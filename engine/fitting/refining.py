"""Turns the coarse measures of a fit's draws into the final ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic, note
from engine.estimates import Curve
from engine.fitting.measuring import Measuring
from engine.inputs.tabulated import Levels
from engine.jobs import Job, Progress, in_parallel
from engine.measures.catalogue import MEASURES
from engine.measures.posterior.correction import Check
from engine.measures.posterior.integration import UNCLIPPED
from engine.measures.posterior.resimulation import Resimulated, measure_runs, pooled_draws, simulated_runs
from engine.measures.posterior.resolution import QUIET
from engine.wording import listed

_FINE_DRAWS, _SIMULATING_DRAWS, _TABLES_EACH = 8, 6, 4
_FEW_INPUTS = 10  # with more, further fine draws would cost as much as the whole fit
_NOTICEABLE = 0.005  # of the variance


@dataclass(eq=False)
class Refined:
    posterior: Arrays  # by key, (chains, draws, ...); "sets" holds the information of each set
    curves: list[Curve]  # per input
    notes: list[Diagnostic] = field(default_factory=list)


def refining(measuring: Measuring, checks: int = _FINE_DRAWS) -> Job[Refined]:
    refined = yield from _integrating(measuring, checks)
    if measuring.problem.inputs.sampled:
        yield from _resimulating(measuring, refined)
    posterior = refined.posterior
    posterior["noise_share"], information = np.minimum(posterior["noise_share"], 1), _most_information(measuring)
    for measure in (MEASURES[key] for key in posterior.keys() & MEASURES.keys()):
        most = information if measure.unit == "nats" else measure.most
        posterior[measure.key] = np.minimum(posterior[measure.key], most)
    if "mi_index" in measuring.problem.settings.request.measures:
        entropy = posterior["entropy"][..., None]
        posterior["mi_index"] = posterior["mi"] / np.where(entropy > 0, entropy, np.nan)
    return refined


def _integrating(measuring: Measuring, count: int) -> Job[Refined]:
    """Integrate a few draws finely, and correct them all."""
    integrator, names = measuring.integrator, measuring.problem.sample.names
    count //= 1 + measuring.is_quiet  # quiet draws differ little
    found = yield from measuring.measuring_finely(count)
    if integrator.thrift == 1 and len(names) <= _FEW_INPUTS and _is_erratic([check for check, _ in found]):
        found = yield from measuring.measuring_finely(4 * count)
    checks, separations = zip(*found, strict=True)
    posterior = integrator.corrected(measuring.fit.coarse_measures(), measuring.fit.kinds, checks)
    posterior["sets"] = posterior["joint"] - posterior["given"]
    for place, item in enumerate(integrator.sets):
        if item.kind == "interaction":
            posterior["sets"][..., place] -= sum(posterior["mi"][..., names.index(name)] for name in item.inputs)
    means = {key: np.mean([each[key] for each in separations], axis=0) for key in separations[0]}
    curves = [
        Curve(
            centres=centres.tolist(), distances={key: rows[j, : len(centres)].tolist() for key, rows in means.items()}
        )
        for j, centres in enumerate(integrator.centres)
    ]
    return Refined(posterior, curves, _clipping([check.fine for check in checks], names))


def _is_erratic(checks: Sequence[Check]) -> bool:
    """Tell whether the correction of a first-order effect is itself in doubt, as it is for a long tail."""
    errors = np.array([check.fine["first_order"] - check.coarse["first_order"] for check in checks])
    return bool(errors.std(axis=0).max() > _NOTICEABLE * np.sqrt(len(checks)))


def _clipping(fine: Sequence[Arrays], names: tuple[str, ...]) -> list[Diagnostic]:
    changes = np.mean([measured["first_order"] - measured[UNCLIPPED] for measured in fine], axis=0)
    j = int(abs(changes).argmax())
    text = (
        "The model puts a little probability far beyond every run. It was pulled in for the measures that depend on "
        f"the output's units, which moved first-order effects by up to {changes[j]:+.3f} (for {names[j]})."
    )
    return [note("tails_clipped", text)] * bool(abs(changes[j]) > _NOTICEABLE)


def _resimulating(measuring: Measuring, refined: Refined) -> Job[None]:
    """Replace the measures that the lumps of a sampled input law inflate. Without noise, that is every input's."""
    problem, integrator, posterior = measuring.problem, measuring.integrator, refined.posterior
    names, sampled, seed = problem.sample.names, problem.inputs.sampled, problem.settings.seed
    telling = np.quantile(posterior["mi"], 0.95, axis=(0, 1)) > problem.grounds.threshold / 3
    quiet = posterior["noise_share"].mean() < QUIET and telling[list(sampled)].any()
    wanted = [j for j in np.flatnonzero(telling).tolist() if quiet or j in sampled]
    affected = {names[j] for j in wanted}
    sets = {place: item for place, item in enumerate(integrator.sets) if affected & {*item.inputs, *item.given}}
    if not wanted:
        return

    def measure(numbered: tuple[int, Arrays]) -> Resimulated:
        rng, law = np.random.default_rng([seed, numbered[0], 2]), measuring.fit.law(numbered[1])
        runs = [simulated_runs(law, problem.inputs, problem.sample.representative, rng) for _ in range(_TABLES_EACH)]
        return measure_runs(runs, wanted, integrator.measures, sets, rng)

    tables = []
    for table in in_parallel(measure, enumerate(measuring.fit.spaced_draws(_SIMULATING_DRAWS)[:_SIMULATING_DRAWS])):
        tables.append(table)
        yield Progress(f"{problem.sample.output.name}: simulating the runs again", 1.0)
    rng, measured = np.random.default_rng(seed), [j for j in wanted if all(j in table.measures for table in tables)]
    for j in measured:
        scores, refined.curves[j] = _scores(posterior["entropy"].shape, rng), tables[0].curves[j]
        for key in tables[0].measures[j]:
            if (draws := pooled_draws([table.measures[j][key] for table in tables], scores)) is not None:
                posterior[key][..., j] = draws
    for place, item in sets.items():
        scores, signed = _scores(posterior["entropy"].shape, rng), item.kind == "interaction"
        if (draws := pooled_draws([table.sets[place] for table in tables], scores, signed)) is not None:
            posterior["sets"][..., place] = draws
    if measured:
        text = (
            f"Only the runs show how the dependent inputs vary together, so {listed([names[j] for j in measured])} "
            "were measured on runs that the model simulated again at the same points. The intervals allow for that."
        )
        refined.notes.append(note("simulated_again", text))


def _scores(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Evenly spread normal scores, in random order."""
    count = int(np.prod(shape))
    return ndtri((rng.permutation(count) + 0.5) / count).reshape(shape)


def _most_information(measuring: Measuring) -> Array:
    """Per input, the logarithm of its number of levels, or of the output's if that is less."""
    problem = measuring.problem
    levels = [len(law.labels) if isinstance(law, Levels) else np.inf for law in problem.inputs.marginals]
    discrete = measuring.fit.law(measuring.fit.draws[-1]).warp.discrete
    return np.log(np.minimum(levels, len(np.unique(problem.sample.y)) if discrete else np.inf))
