"""`stochsense analyze`: from files of runs, or a project, to a table, JSON, a report or a project."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import InputError
from engine.files import PROJECT_SUFFIX, read_toml
from engine.jobs import Progress, retold
from engine.wording import aligned, printable
from guiapp.cli import questions, reading
from guiapp.cli.console import News, follow, write
from guiapp.cli.destinations import Read, Updated, Written, is_same

if TYPE_CHECKING:
    from engine.output import OutputResult
    from engine.result import Result
    from engine.study import Settings
    from guiapp.findings.sentences import Finding
    from guiapp.project import Project


class _ModelNames:
    """The choices of --model. They are looked up only when wanted, so that other commands start at once."""

    def __iter__(self) -> Iterator[str]:
        from engine.models.catalogue import MODELS

        return iter(MODELS)


_COVER = "title", "author", "date", "comments"


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "analyze",
        help="find which inputs shape the output",
        description="Find which inputs shape the output. FILE may be a project, which repeats its analysis, or "
        "answers new questions from its fit.",
    )
    reading.add_arguments(parser)
    method = parser.add_argument_group("method")
    method.add_argument("--model", choices=_ModelNames(), metavar="NAME", help="%(choices)s (default: the first)")
    method.add_argument("--distributions", metavar="FILE", type=Read, help="the inputs' distributions, as TOML")
    method.add_argument("--settings", metavar="FILE", type=Read, help="priors and any other settings, as TOML")
    method.add_argument("--measure", action="append", metavar="KEY", help="one more measure: see `stochsense measures`")
    method.add_argument("--group", action="append", metavar="NAME=A,B", help="the MI of several inputs together")
    method.add_argument("--interactions", action="store_true", default=None, help="of each pair of leading inputs")
    method.add_argument("--threshold", type=float, metavar="NATS", help="the least effect of interest (default: 0.01)")
    method.add_argument("--seed", type=int, metavar="N", help="default: 0")
    method.add_argument("--cluster", default="", metavar="ADDRESS", help="of a Dask scheduler, to spread the outputs")
    questions.add_arguments(parser)
    results = parser.add_argument_group("results (a PATH of - is standard output)")
    results.add_argument("--json", type=Written, metavar="PATH")
    results.add_argument(
        "--report", type=Written, action="append", default=[], metavar="PATH", help=".html, .pdf, .docx, .xlsx or .csv"
    )
    for name in _COVER:
        results.add_argument(f"--{name}", metavar="TEXT", help=f"the report's {name}")
    results.add_argument("--all-analyses", action="store_true", help="report on the project's earlier analyses too")
    results.add_argument("--project", type=Updated, metavar="PATH", help="add the analysis to this .stochsense project")
    parser.set_defaults(run=run)
    commands.add_parser("measures", help="list the measures").set_defaults(run=list_measures)


def run(options: argparse.Namespace) -> None:
    from dataclasses import replace

    from engine.analysis import analysing
    from engine.exploring.asking import asking, only_asks_more
    from engine.settling import settled
    from guiapp.project import Project
    from guiapp.project.merging import update
    from guiapp.report import check_report_path, writing_report

    for path in options.report:
        check_report_path(path)
    project, stored = _open(options)
    project = replace(project, settings=_settings(options, project.settings))
    assert project.study
    project = replace(project, table=(study := settled(project.study)).table, settings=study.settings)
    is_new = project.entries and only_asks_more(study, project.analysis)
    job = asking(study, project.analysis) if is_new else analysing(study, cluster=options.cluster)
    analysis = follow(retold(job, _with_findings))
    cover = project.cover.changed({key: text for key in _COVER if (text := getattr(options, key)) is not None})
    project = replace(project, cover=cover).with_analysis(analysis)
    reported = project if options.all_analyses else replace(project, entries=project.entries[-1:])

    deliveries: list[Callable[[], object]] = []
    if options.project:
        base = stored if is_same(options.project, options.files[0]) else Project()
        deliveries.append(partial(update, project, base, Path(options.project)))
    if options.json:
        deliveries.append(partial(write, options.json, analysis.result.model_dump_json(indent=1) + "\n"))
    if "-" not in (options.json, *options.report):
        deliveries.append(partial(print, "\n\n".join(described(analysis.result, project.settings)), flush=True))
    deliver([*deliveries, *(partial(follow, writing_report(reported, path)) for path in options.report)])


def _with_findings(progress: Progress) -> Progress:
    """Have the provisional ranking, and what each finished output shows, told at once."""
    from engine.analysis import FirstLook
    from engine.per_output import Finished
    from guiapp.findings.sentences import headline

    if isinstance(progress, Finished):
        return News(headline(progress.output), progress.fraction)
    return News(progress.stage) if isinstance(progress, FirstLook) else progress


def deliver(deliveries: list[Callable[[], object]]) -> None:
    """Write every result that can be written, and only then tell of those that cannot."""
    failures = []
    for delivery in deliveries:
        try:
            delivery()
        except InputError as error:
            failures.append(str(error))
        except OSError as error:
            failures.append(f"Cannot write to standard output: {error.strerror}.")
    if failures:
        raise InputError(" ".join(failures) + " The other results were written." * (len(failures) < len(deliveries)))


def list_measures(options: argparse.Namespace) -> None:
    from engine.measures.catalogue import MEASURES

    print(aligned([(m.key, "default" if m.default else "", f"{m.name}. {m.meaning}") for m in MEASURES.values()]))


def _open(options: argparse.Namespace) -> tuple[Project, Project]:
    """Give the project to analyse, and what it was as stored: an empty one if runs were read."""
    from dataclasses import replace

    from engine.runs.interpretation import interpret
    from engine.settling import relabelled
    from engine.study import Study
    from guiapp.project import Project, load

    if Path(options.files[0]).suffix.lower() != PROJECT_SUFFIX:
        return Project(reading.read_table(options)), Project()
    from engine.planning.memory import marking

    if len(options.files) > 1:
        raise InputError("A project is analysed alone. To add runs to it, use --append.")
    project = load(options.files[0])
    if not project.table:
        raise InputError(f"{options.files[0]} holds no runs yet. Open it in the window and add some.")
    table, settings = project.table, project.settings
    if (wanted := reading.import_options(options, table.options)) != table.options:
        table = interpret(table, wanted)
        if wanted.changed({"labels": project.table.options.labels}) == project.table.options:
            settings = relabelled(Study(project.table, settings), table).settings
    table = follow(marking(reading.extend_table(table, options, project.table.columns), project.setups.proposals))
    return replace(project, table=table, settings=settings), project


def _settings(options: argparse.Namespace, base: Settings) -> Settings:
    """The project's settings, overruled by the settings file's, overruled by the options."""
    from engine.inputs.declared import read_declared

    groups = {}
    for text in options.group or ():
        name, _, members = text.partition("=")
        groups[name] = [member.strip() for member in members.split(",")]
    request = {"groups": groups or None, "interactions": options.interactions, "threshold": options.threshold}
    if options.settings:
        base = base.changed(read_toml(options.settings), str(options.settings))
    changes: dict[str, Any] = {
        "selection": {name: value for name, value in reading.selection(options) if value},
        "request": _given(request | {"measures": (*base.request.measures, *(options.measure or ()))}),
        "distributions": options.distributions and read_declared(Path(options.distributions)),
        "questions": _given(questions.asked(options)),
        "model": options.model,
        "seed": options.seed,
    }
    return base.changed(_given(changes), "The options")


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def described(result: Result, settings: Settings) -> Iterator[str]:
    from guiapp.findings.answers import answer_findings, decision_findings

    for output in result.outputs:
        yield _describe(output, settings)
        if findings := answer_findings(output):
            yield _said(findings)
    if result.decision:
        yield _said(decision_findings(result.decision))


def _said(findings: list[Finding]) -> str:
    return "\n".join(printable("Warning: " * warning + text) for text, warning in findings)


def _describe(output: OutputResult, settings: Settings) -> str:
    from engine.result import as_text
    from guiapp.findings.tables import classical_table

    parts = [as_text(output, settings.request.measures)]
    if output.inputs[0].classical:
        table = classical_table(output)
        parts += ["", table.title, aligned([table.columns, *table.shown()])]
    return "\n".join(parts)
