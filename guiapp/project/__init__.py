"""A project: runs, settings and their analyses, in memory and as one file. It needs no display."""

from guiapp.project.archive import load
from guiapp.project.merging import save
from guiapp.project.project import Cover, Entry, Project

__all__ = ["Cover", "Entry", "Project", "load", "save"]
