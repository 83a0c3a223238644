"""New questions for a finished analysis. Nothing is fitted again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.analysis import Analysis, analysing
from engine.answers import LimitResult
from engine.errors import InputError
from engine.exploring.fitted import fitted, handing_on, modelled, sample_of
from engine.fitting.problem import Problem
from engine.jobs import Job, Progress, as_part, single_threaded_algebra
from engine.questions.answering import Answering
from engine.questions.events import Event, event_of
from engine.questions.fitted import Fitted
from engine.questions.integration import Case
from engine.questions.limits import limiting
from engine.questions.predictions import outside, points_of, predicting_at
from engine.questions.scenarios import inputs_under
from engine.runs.selection import arrange
from engine.runs.table import Column, Table
from engine.settling import relabelled
from engine.study import Study


def only_asks_more(study: Study, analysis: Analysis) -> bool:
    """Tell whether a study differs from an analysis's, but only in labels and in what is asked and measured."""
    earlier, table = analysis.study, study.table
    if is_relabelled := table is not earlier.table:
        options = table.options.changed({"labels": earlier.table.options.labels})
        if not table.raw or table.raw is not earlier.table.raw or options != earlier.table.options:
            return False
        earlier = relabelled(earlier, table)
    now, then = study.settings.in_force(), earlier.settings.in_force()
    asked_alike = now.model_copy(update={"request": then.request, "questions": then.questions})
    return asked_alike == then and (then != now or is_relabelled)


def event_in(analysis: Analysis, condition: str) -> Event:
    """Read a condition on one of an analysis's modelled outputs."""
    samples = [sample_of(analysis, name) for name in modelled(analysis, None)]
    return event_of(condition, arrange(analysis.study.table, analysis.study.settings.selection), samples)


def limit_under(analysis: Analysis, condition: str, scenario: str) -> Job[LimitResult]:
    """Find what drives a limit in one of an analysis's scenarios."""
    found = fitted(analysis, (event := event_in(analysis, condition)).output)
    supposed = next(each for each in analysis.study.settings.questions.scenarios if each.name == scenario)
    ranked = next(output.inputs for output in analysis.result.outputs if output.name == event.output)
    with single_threaded_algebra():
        return (yield from limiting(Case(found, inputs_under(supposed, found.problem)), event, ranked))[0]


def asking(study: Study, analysis: Analysis) -> Job[Analysis]:
    """Answer a study from the fits of an analysis with the same runs, model and seed."""
    if study.settings.request != analysis.study.settings.request or study.table is not analysis.study.table:
        names = dict(zip(analysis.study.table.names, study.table.names, strict=True))
        fits = {names.get(name, name): fit for name, fit in analysis.fits.items()}
        return (yield from analysing(study, replace(analysis, fits=fits), longer=False))
    yield Progress("Reading the questions", 0.0)
    outputs = list(analysis.result.outputs)
    samples = [sample_of(analysis, output.name) for output in outputs]

    def fit_of(name: str) -> Fitted | None:
        return fitted(analysis, name) if name in analysis.fits else None

    first = fit_of(outputs[0].name) if study.settings.questions.scenarios else None
    answering = Answering(study, samples, first.problem if first else Problem(samples[0], study.settings))
    with single_threaded_algebra():
        for number, (output, sample) in enumerate(zip(outputs, samples, strict=True)):
            if answering.concerns(output):
                job = answering.answering(output, sample, fit_of(output.name))
                outputs[number] = yield from as_part(job, number, len(outputs))
        decision = yield from answering.deciding(analysis.fits)
    result = analysis.result.model_copy(update={"outputs": tuple(outputs), "decision": decision})
    handing_on(analysis, answered := replace(analysis, study=study, result=result))
    return answered


def predicting(
    analysis: Analysis, points: Table, outputs: Sequence[str] = (), limits: Sequence[str] = ()
) -> Job[Table]:
    """Give the points' columns, then the predictions of each output and limit, and `outside`.

    By default these are all the modelled outputs, and the analysis's own limits.
    """
    settings, names = analysis.study.settings, list(outputs or analysis.fits)
    if not names:
        raise InputError("Predictions need a fitted model. Analyse the runs with one first.")
    for name in outputs:
        modelled(analysis, name)  # refuses one that has no model
    samples = [sample_of(analysis, name) for name in (names if limits else [o.name for o in analysis.result.outputs])]
    table, columns, beyond = arrange(analysis.study.table, settings.selection), [], np.zeros(points.runs, bool)
    events = [event_of(each, table, samples) for each in dict.fromkeys(limits or settings.questions.limits)]
    with single_threaded_algebra():
        for number, name in enumerate(names):
            x = points_of(points, own := fitted(analysis, name))
            job = predicting_at(own, x, [event for event in events if event.output == name])
            columns += yield from as_part(job, number, len(names))
            beyond |= outside(own, x)
    columns.append(Column("outside", beyond.astype(float), "output", "discrete"))
    taken = {column.name for column in columns}
    return Table((*(column for column in points.columns if column.name not in taken), *columns))
