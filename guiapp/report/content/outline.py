"""The report's sections, in order: the answers, then the evidence, the runs, and last the method."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from engine.analysis import Analysis
from engine.exploring.fitted import fitted
from engine.jobs import Job, Progress, as_part
from engine.output import OutputResult
from guiapp.findings.table import Table
from guiapp.project import Project
from guiapp.report.content import answers, data, effects, findings, method, repeating, simulator, trust
from guiapp.report.content.scope import detailed_outputs
from guiapp.report.content.title import byline, subtitle, title
from guiapp.report.document import Block, Document, Heading

Part = Callable[[Analysis, Sequence[OutputResult]], Iterable[Block]]
_SIGNATURES = "Signatures", ("Role", "Name", "Signature", "Date")


def composing(project: Project) -> Job[Document]:
    """Compose the report on all of a project's analyses."""
    responses, cover = {}, project.cover
    for number, entry in enumerate(project.entries):
        responses[entry.analysis] = yield from as_part(_responses(entry.analysis), number, len(project.entries))

    def each(*parts: Part) -> Iterator[Block]:
        for entry in project.entries:
            outputs = detailed_outputs(entry.analysis.result)
            if blocks := [block for part in parts for block in part(entry.analysis, outputs)]:
                yield from [Heading(f"Analysis: {entry.name}", minor=True)] * (len(project.entries) > 1) + blocks

    numbers = {entry.analysis: n for n, entry in enumerate(project.entries, 1) if len(project.entries) > 1}
    sections: dict[str, Iterable[Block]] = {
        "Comments": filter(None, cover.comments.splitlines()),
        "Answers": [*findings.compared(project.entries), *each(findings.opening)],
        "The evidence": each(trust.section),
        "The answers in detail": each(answers.section, lambda analysis, _: responses[analysis], findings.in_full),
        "The simulator and its runs": [*simulator.section(project.setups), *each(data.section, data.distributions)],
        "How to repeat it": each(lambda analysis, _: repeating.section(analysis, numbers.get(analysis, 0))),
        "The method": each(method.section),
        "Signatures": [Table(*_SIGNATURES, [("Prepared by", cover.author, "", ""), ("Reviewed by", "", "", "")])],
    }
    parts = {name: list(section) for name, section in sections.items()}
    blocks = [block for name, section in parts.items() if section for block in (Heading(name), *section)]
    return Document(title(project), byline(project), subtitle(project), cover.author, blocks)


def _responses(analysis: Analysis) -> Job[list[Block]]:
    outputs, fits = detailed_outputs(analysis.result), {}
    for output in outputs:
        yield Progress(f"Reopening the fit of {output.name}", 0.0)
        if output.name in analysis.fits:
            fits[output.name] = fitted(analysis, output.name)
    return [Heading("How the leading inputs act", minor=True), *(yield from effects.section(analysis, outputs, fits))]
