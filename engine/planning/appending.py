"""Appending runs so that those of a proposed batch stay apart from the input distribution."""

from collections.abc import Sequence

from engine.jobs import Job
from engine.planning.memory import Proposal, marking
from engine.runs.reading import Paths, appending_runs
from engine.runs.table import Table


def appending_files(table: Table, paths: Paths, proposals: Sequence[Proposal]) -> Job[Table]:
    """`appending_runs`, which also knows the runs of these batches in a file that has lost their mark."""
    return (yield from marking((yield from appending_runs(table, paths)), proposals))
