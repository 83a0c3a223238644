"""Sensitivity analysis of stochastic simulators: the one door for scripts.

`analyze` finds which inputs shape an output; `ask` and `predict` put further questions to its fit; `save`, `load` and
`write_report` keep what it found. The modules `distributions`, `estimators`, `examples`,
`exploring`, `ground_motion`, `models` and `reporting` hold the rest.
"""

from engine import __version__
from engine.analysis import Analysis, FirstLook, analysing
from engine.api import analyze, ask, predict, run, simulate
from engine.diagnostics import Diagnostic
from engine.errors import InputError
from engine.estimates import Estimate, InputResult
from engine.inputs.design import make_design
from engine.jobs import Progress, finish
from engine.measures.catalogue import MEASURES
from engine.models.catalogue import MODELS
from engine.output import OutputResult
from engine.per_output import Finished
from engine.planning.batch import proposing
from engine.planning.forecast import forecasting
from engine.planning.goal import Goal
from engine.planning.needs import need_for_limit, need_for_verdicts
from engine.planning.resolving import resolving
from engine.result import Result
from engine.runs.options import ImportOptions, Label
from engine.runs.reading import append_runs, appending_table, read_runs, table_from, write_csv
from engine.runs.selection import Derived, Selection, select
from engine.runs.table import Column, Table
from engine.simulators.catalogue import SIMULATORS
from engine.simulators.external.command import Command
from engine.simulators.external.driver import run_design
from engine.simulators.external.execution import Execution
from engine.simulators.external.reading import Reading
from engine.simulators.external.trial import trying
from engine.study import Questions, Settings, Study, WhatIf
from guiapp.project import Cover, Project, load, save
from guiapp.report import write_report
from stochsense import distributions, estimators, examples, exploring, ground_motion, models, reporting

__all__ = [
    "MEASURES",
    "MODELS",
    "SIMULATORS",
    "Analysis",
    "Column",
    "Command",
    "Cover",
    "Derived",
    "Diagnostic",
    "Estimate",
    "Execution",
    "Finished",
    "FirstLook",
    "Goal",
    "ImportOptions",
    "InputError",
    "InputResult",
    "Label",
    "OutputResult",
    "Progress",
    "Project",
    "Questions",
    "Reading",
    "Result",
    "Selection",
    "Settings",
    "Study",
    "Table",
    "WhatIf",
    "__version__",
    "analysing",
    "analyze",
    "append_runs",
    "appending_table",
    "ask",
    "distributions",
    "estimators",
    "examples",
    "exploring",
    "finish",
    "forecasting",
    "ground_motion",
    "load",
    "make_design",
    "models",
    "need_for_limit",
    "need_for_verdicts",
    "predict",
    "proposing",
    "read_runs",
    "reporting",
    "resolving",
    "run",
    "run_design",
    "save",
    "select",
    "simulate",
    "table_from",
    "trying",
    "write_csv",
    "write_report",
]
