"""What a report is called, who wrote it, and what it is about."""

from datetime import date

from engine.result import how_estimated
from engine.wording import counted, listed
from guiapp.project import Project
from guiapp.project.changes import outputs_of


def title(project: Project) -> str:
    names = list(dict.fromkeys(name for entry in project.entries for name in outputs_of(entry.analysis)))
    return (
        project.cover.title or f"Sensitivity of {listed(names) if len(names) <= 3 else counted(len(names), 'output')}"
    )


def byline(project: Project) -> str:
    return " · ".join(filter(None, [project.cover.author, project.cover.date or date.today().isoformat()]))


def subtitle(project: Project) -> str:
    result, table = project.analysis.result, project.analysis.study.table
    facts = [
        listed([source.name for source in table.sources if not source.appended], 3),
        counted(table.runs, "run"),
        counted(max(len(output.inputs) for output in result.outputs), "input"),
        how_estimated(result.model),
        f"seed {result.seed}",
    ]
    several = len(project.entries) > 1
    return " · ".join(
        filter(None, [*([f"{len(project.entries)} analyses"] if several else facts), f"Stochsense {result.version}"])
    )
