"""Compiling the kernels at the first launch, so that the first analysis need not wait for them."""

from pathlib import Path

from engine.analysis import analysing
from engine.jobs import Job, Progress
from engine.simulators.catalogue import SIMULATORS
from engine.study import Settings, Study
from guiapp.window.shell import Shell
from guiapp.window.worker import Worker

STAGE = "First launch: compiling the numerical code, once only. You can carry on."


class WarmUp(Worker):
    """It gives way to a real analysis, which compiles what it needs itself."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        shell.analyser.started.connect(self.cancel)

    def start_if_needed(self) -> None:
        if not _marker().exists():
            self.start(_compiling)


def _marker() -> Path:
    from engine.numerics.compiler import cache_folder

    return cache_folder() / "compiled"


def _compiling() -> Job[None]:
    table = yield from SIMULATORS["gaussian"].simulate(60)
    settings = Settings().changed({"sampling": {"chains": 2, "effort": 0.05, "most_rounds": 1}})
    for _ in analysing(Study(table, settings)):
        yield Progress(STAGE)
    _marker().touch()
