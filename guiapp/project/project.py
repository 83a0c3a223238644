"""What a project holds. It is immutable, so that undo is a matter of keeping the old one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count

from pydantic import Field

from engine.analysis import Analysis
from engine.errors import InputError
from engine.record import Record
from engine.runs.table import Table
from engine.study import Settings, Study
from guiapp.project.changes import covers, name_for, narrowed
from guiapp.project.setups import Setups


@dataclass(frozen=True, eq=False)
class Entry:
    """An analysis under a name that is unique in its project. It keeps the runs and settings that it was made from."""

    name: str
    analysis: Analysis


class Cover(Record):
    """What a report says of itself."""

    title: str = Field("", title="Title", description="By default, it names the outputs.")
    author: str = Field("", title="Author")
    date: str = Field("", title="Date", description="By default, the day on which the report is written.")
    comments: str = Field("", title="Comments")


@dataclass(frozen=True, eq=False)
class Project:
    """Runs, settings and their analyses: what a project file holds. It is immutable.

    Attributes
    ----------
    table, settings
        The present runs, if there are any, and the settings for the next analysis.
    entries
        The analyses with their names, oldest first. Each keeps the runs and settings that it was made from.
    setups
        How runs are made: the simulators' settings, and the batches that were proposed.
    cover
        The report's title, author, date and comments.
    """

    table: Table | None = None
    settings: Settings = field(default_factory=Settings)
    entries: tuple[Entry, ...] = ()  # oldest first
    setups: Setups = field(default_factory=Setups)
    cover: Cover = field(default_factory=Cover)

    @property
    def study(self) -> Study | None:
        return Study(self.table, self.settings) if self.table else None

    @property
    def analysis(self) -> Analysis:
        """The latest analysis."""
        if not self.entries:
            raise InputError("This project holds no analysis yet. Analyse its study first.")
        return self.entries[-1].analysis

    def is_current(self, analysis: Analysis) -> bool:
        """Whether analysing now would start from what that analysis started from, for the selected outputs."""
        then, outputs = analysis.study.settings, self.settings.selection.outputs
        if then.selection.outputs != outputs and covers(analysis, outputs):
            then = narrowed(then, outputs)
        return analysis.study.table is self.table and then.in_force() == self.settings.in_force()

    def latest_for(self, outputs: Sequence[str]) -> Entry | None:
        """The latest analysis with results for a selection's `outputs`."""
        return next((entry for entry in reversed(self.entries) if covers(entry.analysis, outputs)), None)

    def with_analysis(self, analysis: Analysis, name: str = "", reserved: Iterable[str] = ()) -> Project:
        """Add an analysis, named by default for its outputs and what changed. A name that is taken gets a number."""
        taken = {*reserved, *(entry.name for entry in self.entries)}
        name = name or name_for(analysis, [entry.analysis for entry in self.entries])
        stem = re.sub(r" \(\d+\)$", "", name)
        name = next(each for each in chain([name], (f"{stem} ({n})" for n in count(2))) if each not in taken)
        return replace(self, entries=(*self.entries, Entry(name, analysis)))
