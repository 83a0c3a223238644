"""What a project holds. It is immutable, so that undo is a matter of keeping the old one."""

from dataclasses import dataclass, field, replace
from itertools import chain, count

from engine.analysis import Analysis
from engine.errors import InputError
from engine.runs.table import Table
from engine.study import Settings, Study
from guiapp.project.setups import Setups


@dataclass(frozen=True, eq=False)
class Entry:
    """An analysis under a name that is unique in its project. It keeps the runs and settings that it was made from."""

    name: str
    analysis: Analysis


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
    """

    table: Table | None = None
    settings: Settings = field(default_factory=Settings)
    entries: tuple[Entry, ...] = ()  # oldest first
    setups: Setups = field(default_factory=Setups)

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
        """Whether analysing now would start from what that analysis started from."""
        return analysis.study.table is self.table and analysis.study.settings.in_force() == self.settings.in_force()

    def with_analysis(self, analysis: Analysis, name: str = "") -> "Project":
        """Add an analysis, under a numbered name unless the one given is free."""
        taken = {entry.name for entry in self.entries}
        numbered = (f"Analysis {number}" for number in count(len(taken) + 1))
        name = next(each for each in chain([name], numbered) if each and each not in taken)
        return replace(self, entries=(*self.entries, Entry(name, analysis)))
