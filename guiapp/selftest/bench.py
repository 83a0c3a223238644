"""What the checks share."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.analysis import Analysis, analysing
from engine.jobs import finish
from engine.simulators.catalogue import SIMULATORS
from engine.study import Study
from guiapp.project import Project


class CheckError(Exception):
    """A check ran, and found something wrong."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise CheckError(problem)


def near(found: float | None, exact: float, tolerance: float) -> str:
    """Compare a number with its known value, and describe the comparison."""
    shown = "nothing" if found is None else f"{found:.4f}"
    text = f"{shown}, expected {exact:.4f} +/- {tolerance:g}"
    require(found is not None and abs(found - exact) <= tolerance, text)
    return text


@dataclass
class Bench:
    folder: Path  # temporary

    @cached_property
    def analysis(self) -> Analysis:
        """The default analysis of y = x + noise, where x has variance 3 and the noise has variance 1."""
        return finish(analysing(Study(finish(SIMULATORS["gaussian"].simulate(1000)))))

    @property
    def project(self) -> Project:
        return Project(self.analysis.study.table).with_analysis(self.analysis)
