"""A project: runs, settings and their analyses, in memory and as one file. It needs no display."""

from guiapp.project.archive import load
from guiapp.project.merging import save
from guiapp.project.project import Entry, Project

__all__ = ["Entry", "Project", "load", "save"]
