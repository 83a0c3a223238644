"""The edits of the Runs step. Each becomes one undoable step."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from engine.inputs.editing import restricted
from engine.runs.interpretation import interpreting
from engine.runs.labelling import stem_of
from engine.runs.options import ImportOptions, Kind, Label, Role
from engine.runs.reading import reading_runs
from engine.runs.table import Column, Table
from engine.settling import relabelled
from engine.study import Settings, Study
from guiapp.project.setups import Setups
from guiapp.window.shell import Shell


class RunsEditor:
    def __init__(self, shell: Shell) -> None:
        self.document, self.importer, self._filing = shell.document, shell.importer, shell.filing
        self._replacing: tuple[Path, ...] = ()
        self._pending: ImportOptions | None = None  # so that an edit made while the last is under way builds on it

    @property
    def options(self) -> ImportOptions:
        if self._pending and self.importer.busy:
            return self._pending
        return table.options if (table := self.document.table) else ImportOptions()

    @property
    def is_replacing(self) -> bool:
        """Whether the files that were tried last were to take the place of the runs."""
        return self.importer.attempted == self._replacing

    def choose_outputs(self, names: Sequence[str]) -> None:
        self.document.choose_outputs(names, _without_inputs(self.document.settings, set(names)), merge=True)

    def set_role(self, names: Sequence[str], role: Role | None) -> None:
        """Give columns a role. None goes back to the proposed role."""
        self.reinterpret("Change the role", {"roles": self._with(self.options.roles, names, role)}, names)

    def set_kind(self, names: Sequence[str], kind: Kind | None) -> None:
        self.reinterpret("Change the kind", {"kinds": self._with(self.options.kinds, names, kind)})

    def set_label(self, column: Column, field: str, text: str) -> None:
        """Give a column, or the series that it is a step of, a name, a unit or a description."""
        heading = stem_of(column.heading or column.name)
        label = self.options.labels.get(heading, Label()).changed({field: text.strip()}, "The label")
        labels = {key: each for key, each in (self.options.labels | {heading: label}).items() if each != Label()}
        self.reinterpret(f"Change the {field}", {"labels": labels})

    def _with(self, chosen: Mapping[str, str], names: Sequence[str], choice: str | None) -> dict[str, str]:
        """Set or remove a choice for some columns. Options call them as their files do."""
        table = self.document.table
        headings = {table[name].heading or name if table and name in table else name: choice for name in names}
        return {name: each for name, each in (dict(chosen) | headings).items() if each}

    def reinterpret(self, step: str, changes: Mapping[str, Any], recast: Sequence[str] = ()) -> None:
        """Change options that need no files. The selection follows the new roles of the `recast` columns."""
        if (table := self.document.table) is None or (options := self.options.changed(changes)) == self.options:
            return

        def keep(new: Table) -> None:
            settings = self.document.settings
            if new.options.labels != table.options.labels and len(new.columns) == len(table.columns):
                settings = relabelled(Study(table, settings), new).settings
            self.document.edit(step, table=new, settings=_following(settings, new, recast))

        self._pending = options
        self.importer.run(partial(interpreting, table, options), keep)

    def open_alike(self, paths: Sequence[Path]) -> None:
        """Open other files in place of the runs, to be read and analysed with the same settings."""
        self._replacing = tuple(paths)
        self.reopen(self._replacing, self.options)

    def reopen(self, files: tuple[Path, ...], options: ImportOptions) -> None:
        """Read files again with these options. Those that were meant to begin a new project still do."""

        def keep(table: Table) -> None:
            self.importer.files = files
            self.importer.set_runs("Open runs", table, setups=Setups(own=self.document.project.setups.own))

        self._pending = None
        if self.document.table and files in (self._replacing, self.importer.files):
            self.importer.run(partial(reading_runs, files, options), keep, files)
        else:
            self._filing.open(files, options)


def _following(settings: Settings, table: Table, recast: Sequence[str]) -> Settings:
    """The settings, in step with a table whose roles have changed."""
    selection = settings.selection

    def follow(chosen: tuple[str, ...], role: Role) -> list[str]:
        gained = [name for name in recast if name in table and table[name].role == role] if chosen else []
        lost = {name for name in recast if name not in gained}
        return [name for name in dict.fromkeys([*chosen, *gained]) if name not in lost]

    inputs, outputs = follow(selection.inputs, "input"), follow(selection.outputs, "output")
    former = set(table.names) - set(inputs or [column.name for column in table.with_role("input")])
    return _without_inputs(settings, former).changed({"selection": {"inputs": inputs, "outputs": outputs}})


def _without_inputs(settings: Settings, names: set[str]) -> Settings:
    """Drop whatever is declared or asked of these columns as inputs."""
    declared, request = settings.distributions, settings.request
    groups = {key: kept for key, group in request.groups.items() if (kept := [n for n in group if n not in names])}
    conditionals = [asked for asked in request.conditionals if names.isdisjoint(asked.inputs + asked.given)]
    return settings.changed(
        {
            "distributions": restricted(declared, set(declared.names) - names),
            "request": {"groups": groups, "conditionals": conditionals},
        }
    )
