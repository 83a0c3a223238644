"""The report's sections, in order."""

from engine.analysis import Analysis
from engine.exploring.fitted import fitted
from engine.jobs import Job, Progress
from guiapp.report.content import answers, data, effects, findings, method, repeating, trust
from guiapp.report.content.scope import detailed_outputs
from guiapp.report.content.title import subtitle, title
from guiapp.report.document import Block, Document, Heading


def composing(analysis: Analysis) -> Job[Document]:
    outputs = detailed_outputs(analysis.result)
    fits = {}
    for output in outputs:
        yield Progress(f"Reopening the fit of {output.name}", 0.0)
        if output.name in analysis.fits:
            fits[output.name] = fitted(analysis, output.name)
    sections: dict[str, list[Block]] = {
        "Findings": list(findings.opening(analysis, outputs)),
        "Answers": list(answers.section(analysis, outputs)),
        "Can it be trusted?": list(trust.section(analysis, outputs)),
        "How the leading inputs act": (yield from effects.section(analysis, outputs, fits)),
        "The numbers in full": list(findings.in_full(analysis, outputs)),
        "Data": list(data.section(analysis, outputs)),
        "Input distributions": list(data.distributions(analysis, outputs[0])),
        "Method": list(method.section(analysis)),
        "How to repeat it": list(repeating.section(analysis)),
    }
    blocks = [block for name, section in sections.items() if section for block in (Heading(name), *section)]
    return Document(title(analysis), subtitle(analysis), blocks)
