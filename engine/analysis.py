"""Study → samples → chains → draws → measures → verdicts → answers, as a generator of progress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.estimates import Estimate, Joint
from engine.fitting.families import Member, families
from engine.fitting.fit import Fit
from engine.fitting.problem import Problem
from engine.jobs import Job, Progress, cores, retold, single_threaded_algebra
from engine.measures.catalogue import chosen
from engine.rechecks import Rechecks
from engine.result import Result
from engine.runs.sample import Sample
from engine.runs.selection import select
from engine.spreading.cluster import on_cluster
from engine.spreading.nearby import sharing
from engine.study import Study

if TYPE_CHECKING:
    from engine.per_output import Batch, Finished

_HELPER_BYTES = 600_000_000  # that one needs before it has any runs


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


@dataclass(frozen=True, kw_only=True)
class FirstLook(Progress):
    """Progress that brings a provisional ranking, before any model is fitted: the first output's direct MI."""

    sample: Sample
    mi: tuple[Estimate, ...]


def analysing(study: Study, earlier: Analysis | None = None, longer: bool = True, cluster: str = "") -> Job[Analysis]:
    """Analyse a study, as a job that yields its progress.

    Among that is a `FirstLook`, and each output as it is `Finished`.

    Parameters
    ----------
    study
        The runs and the settings.
    earlier
        An analysis of the same study, whose chains are then run for longer.
    longer
        If false, the earlier draws are only measured again, as the study's request asks.
    cluster
        The address of a Dask scheduler, over whose nodes the outputs are spread.

    Returns
    -------
    Job[Analysis]
        A job, for `finish`, that ends in the analysis.
    """
    from engine.compiling import compiling
    from engine.per_output import Batch
    from engine.questions.answering import Answering

    settings, fits = study.settings, earlier.fits if earlier else {}
    chosen(settings.request.measures)
    yield Progress("Preparing the runs", 0.0)
    samples = select(study.table, settings.selection)
    answering = Answering(study, samples, first := Problem(samples[0], settings))
    with single_threaded_algebra():
        if not settings.is_direct and not earlier:
            yield _first_look(first)
        if settings.method.members and not cluster:
            yield from compiling()
        groups = [[Member(each)] for each in samples] if settings.is_direct else families(samples)
        work = [Batch(members, settings, answering, _of(members, fits), longer) for members in groups]
        finished = yield from _gathering(_spreading(work, first, cluster), len(samples))
        outputs = [finished[sample.output.name].output for sample in samples]
        fits = {output.name: fit for output in outputs if (fit := finished[output.name].fit)}
        joint, decision = (yield from _joint(samples, settings.seed)), (yield from answering.deciding(fits))
    result = Result(model=settings.model, seed=settings.seed, outputs=outputs, joint=joint, decision=decision)
    return Analysis(study, result, fits)


def _first_look(problem: Problem) -> FirstLook:
    sample, mi = problem.sample, problem.direct_mi
    clear = [j for j, each in enumerate(mi) if each.unbounded or (each.estimate or 0) > (each.noise_floor or 0)]
    leading = sorted(clear, key=lambda j: (not mi[j].unbounded, -(mi[j].estimate or 0)))[:3]
    text = f"{', then '.join(sample.names[j] for j in leading)}" if leading else "no input stands out"
    return FirstLook(f"{sample.output.name}: at a first look, {text}", 0.0, sample=sample, mi=mi)


def _of(members: Sequence[Member], fits: Mapping[str, Fit]) -> dict[str, Fit]:
    return {name: fits[name] for each in members if (name := each.sample.output.name) in fits}


def _spreading(work: Sequence[Batch], first: Problem, cluster: str) -> Job[None]:
    """Analyse the families on a cluster, or else here, with the helpers that pay for their start and fit in memory."""
    module = type(work[0]).__module__
    if cluster:
        return on_cluster([family.analysing for family in work], cluster, module)
    outputs = sum(len(family.members) for family in work)
    if helpers := 0 if first.settings.is_direct else min(cores() - 1, len(work) - 1, (outputs - 1) // 2):
        import psutil

        helpers = min(helpers, psutil.virtual_memory().available // (_HELPER_BYTES + 100 * first.sample.x.nbytes))
    tasks = [partial(family.analysing, None if helpers else first) for family in work]
    return sharing(tasks, helpers, module)


def _gathering(job: Job[None], count: int) -> Job[dict[str, Finished]]:
    """Collect the outputs by name, and count the progress over all of them."""
    from engine.per_output import Finished

    finished: dict[str, Finished] = {}

    def overall(progress: Progress) -> Progress:
        if isinstance(progress, Finished):
            finished[progress.output.name] = progress
        return replace(progress, fraction=min((len(finished) + (progress.fraction or 0)) / count, 1.0))

    yield from retold(job, overall)
    return finished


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
