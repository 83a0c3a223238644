"""The method, its priors and its references. The wording is in resources/report/method.toml."""

import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files

from engine.analysis import Analysis
from engine.measures.catalogue import MEASURES
from engine.models.catalogue import MODELS
from engine.output import OutputResult
from engine.record import Record
from engine.wording import counted, number_text
from guiapp.charts.posterior import trace_panels
from guiapp.findings.numbers import measure_label
from guiapp.findings.order import measure_keys
from guiapp.findings.table import Table
from guiapp.report.document import Block, Heading, bullets


def section(analysis: Analysis, detailed: Sequence[OutputResult]) -> Iterator[Block]:
    wording = tomllib.loads((files("resources") / "report" / "method.toml").read_text("utf-8"))
    settings, outputs = analysis.study.settings, analysis.result.outputs
    keys = measure_keys(outputs[0])
    models = [part for name in MODELS if any(out.model == name for out in outputs) for part in MODELS[name].parts]
    topics = {
        "chains": any(model.markov for model in models),
        "posterior": bool(analysis.fits),
        "by_sampling": bool(analysis.fits) and settings.sampling.mi_by_sampling,
        "questions": bool(analysis.fits) and any(output.statistics for output in outputs),
        "verdicts": True,
    }
    yield from (model.method for model in models)
    paragraphs = [wording["paragraphs"][topic] for topic, applies in topics.items() if applies]
    yield from (text.format(threshold=number_text(settings.request.threshold)) for text in paragraphs)
    if analysis.fits:
        yield _effort(analysis)
    if len(outputs) == 1 and (fit := analysis.fits.get(detailed[0].name)) and fit.model.markov:
        yield trace_panels(detailed[0], fit)
    yield Table("Measures", ("Measure", "Meaning"), [(measure_label(key), MEASURES[key].meaning) for key in keys])
    for model in (part for part in settings.method.parts if analysis.fits and part.priors.model_fields):
        title = f"Priors: {model.title}" if settings.method.members else "Priors"
        yield Heading(title, minor=True)
        yield _priors_table(title, getattr(settings, model.name))
    cited = {*keys, *(model.name for model in models), *(topic for topic, applies in topics.items() if applies)}
    cited |= {"sets" for output in outputs if output.sets} | {"joint" for _ in analysis.result.joint}
    cited |= {key for output in outputs for key in output.inputs[0].classical}
    yield Heading("References", minor=True)
    references = [item["text"] for item in wording["references"] if cited & set(item["topics"])]
    yield from bullets(sorted({*references, *(text for model in models for text in model.references)}))


def _effort(analysis: Analysis) -> str:
    def between(numbers: list[int], noun: str) -> str:
        return (f"{min(numbers):,} to " if min(numbers) < max(numbers) else "") + counted(max(numbers), noun)

    fits, chains = analysis.fits.values(), analysis.study.settings.sampling.chains
    rounds, draws = between([fit.rounds for fit in fits], "round"), between([len(fit.draws) for fit in fits], "draw")
    if not analysis.study.settings.method.markov:
        return f"Here the numbers rest on {draws}, each independent of the others."
    return f"Here {chains} chains ran for {rounds}, and the numbers rest on {draws}."


def _priors_table(title: str, priors: Record) -> Table:
    def value(setting: object) -> str:
        if isinstance(setting, bool):
            return "yes" if setting else "no"
        return "automatic" if setting is None else number_text(setting) if isinstance(setting, float) else str(setting)

    rows = []
    for name, field in type(priors).model_fields.items():
        changed = "" if (setting := getattr(priors, name)) == field.default else f" (default: {value(field.default)})"
        rows.append((field.title or name, value(setting) + changed, field.description or ""))
    return Table(title, ("Prior", "Value", "Meaning"), rows)
