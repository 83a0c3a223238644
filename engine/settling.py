"""Bringing a study's settings and its table into step."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from engine.inputs import editing
from engine.inputs.declared import Declared
from engine.runs.formulas import with_names
from engine.runs.interpretation import interpret
from engine.runs.labelling import renamed, stem_of
from engine.runs.selection import arrange
from engine.runs.table import Table
from engine.study import Settings, Study


def settled(study: Study) -> Study:
    """Call columns by their given names, and give them the roles that the settings imply."""
    return _with_options(_with_declared_inputs(named(study)))


def named(study: Study) -> Study:
    """Make the settings call columns by the names that the user gave them, and not by those in the files."""
    table = study.table
    names = {stem_of(column.heading): stem_of(column.name) for column in table.columns if column.heading}
    return Study(table, _with_names(study.settings, table, names))


def relabelled(study: Study, table: Table) -> Study:
    """Move a study to the same runs under other labels."""
    pairs = zip(study.table.columns, table.columns, strict=True)
    names = {stem_of(old.name): stem_of(new.name) for old, new in pairs if old.name != new.name}
    return Study(table, _with_names(study.settings, study.table, names))


def _with_names(settings: Settings, table: Table, names: Mapping[str, str]) -> Settings:
    if not names:
        return settings
    selection, request, questions = settings.selection, settings.request, settings.questions
    formula = partial(with_names, table=table, name_of=partial(renamed, names=names))

    def each(old: tuple[str, ...]) -> list[str]:
        return [renamed(name, names) for name in old]

    def laws(declared: Declared) -> Declared:
        for old, new in names.items():
            declared = editing.renamed(declared, old, new)
        return declared

    return settings.changed(
        {
            "selection": {
                "outputs": each(selection.outputs),
                "inputs": each(selection.inputs),
                "derived": [own.changed({"expression": formula(own.expression)}) for own in selection.derived],
                "filters": list(map(formula, selection.filters)),
            },
            "distributions": laws(settings.distributions),
            "request": {
                "groups": {name: each(members) for name, members in request.groups.items()},
                "conditionals": [{"inputs": each(c.inputs), "given": each(c.given)} for c in request.conditionals],
            },
            "questions": {
                "limits": list(map(formula, questions.limits)),
                "scenarios": [own.changed({"distributions": laws(own.distributions)}) for own in questions.scenarios],
                "options": each(questions.options),
                "costs": {renamed(name, names): cost for name, cost in questions.costs.items()},
            },
        }
    )


def _with_declared_inputs(study: Study) -> Study:
    """Make an input of every column whose distribution is declared, unless the user gave it another role."""
    table, selection = study.table, study.settings.selection
    declared = [table[name] for name in study.settings.distributions.names if name in table]
    free = [c for c in declared if (c.heading or c.name) not in table.options.roles and c.name not in selection.outputs]
    if selection.inputs or all(column.role in ("input", "constant") and not column.unclear for column in free):
        return study
    roles = table.options.roles | {column.name: "input" for column in free if column.role != "constant"}
    return replace(study, table=interpret(table, table.options.changed({"roles": roles})))


def _with_options(study: Study) -> Study:
    """Select the options of the study's decision as outputs, beside any that are named."""
    from engine.questions.choice import constant_options

    settings, named = study.settings, study.settings.selection.outputs
    if not settings.questions.options:
        return study
    table = arrange(study.table, settings.selection)
    constants = constant_options(settings.questions.options, table)
    needed = [table[name].name for name in settings.questions.options if name not in constants]
    present = {table[name].name for name in named if name in table} | {
        column.name for column in table.with_role("output") if not named
    }
    if present.issuperset(needed):
        return study
    outputs = *named, *(name for name in needed if name not in named)
    return replace(study, settings=settings.changed({"selection": {"outputs": outputs}}))
