"""Using idle time after launch: the pages are imported and, at the first launch, the kernels are compiled."""

import importlib
import time
from pathlib import Path

from PySide6.QtCore import Signal

from engine.analysis import analysing
from engine.jobs import Job, Progress
from engine.models.catalogue import MODELS
from engine.simulators.catalogue import SIMULATORS
from engine.study import Questions, Sampling, Settings, Study
from guiapp.pages import STEPS
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.worker import Worker

_HEAD_START_SECONDS = 0.2  # for pages that are being built, which Python code in a worker would slow
_NOTICE = (
    "First launch: Stochsense is compiling its numerical code for this computer, which happens only once. "
    "You can carry on, but an analysis may have to wait for it."
)


class WarmUp(Worker):
    """The worker that imports and compiles ahead of need.

    It gives way to the user's own work, which loads and compiles what it needs itself.
    """

    imported = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.banner = Banner()
        self._rivals = (shell.analyser, shell.importer)
        for rival in self._rivals:
            rival.state_changed.connect(self._give_way)

    def begin(self) -> None:
        self.start(_is_compiled, self._import)

    def _import(self, compiled: bool) -> None:
        def go_on(_: None) -> None:
            self.imported.emit()
            if not compiled:
                self.start(compiling_all, lambda _: self.banner.clear(), self.banner.error)

        self.banner.info("" if compiled else _NOTICE, ("Dismiss", self.banner.clear))
        self.start(_importing, go_on)
        self._give_way()

    def _give_way(self) -> None:
        self.set_paused(any(rival.busy for rival in self._rivals))


def _marker() -> Path:
    """The file that marks the kernels as compiled. Finding it loads the compiler, which is slow."""
    from engine.numerics.compiler import cache_folder

    return cache_folder() / "compiled"


def _is_compiled() -> bool:
    time.sleep(_HEAD_START_SECONDS)
    return _marker().exists()


def _importing() -> Job[None]:
    """Import the pages and the slow modules of a fit.

    Left until a fit needs them, these would compete with it and with the drawing of its chains.
    """
    for module in (*(step.module for step in STEPS.values()), "engine.fitting.summary", "arviz_stats.base"):
        importlib.import_module(module)
        yield Progress(f"Loaded {module}")


def compiling_all() -> Job[None]:
    """Compile the kernels by running small studies, the default model first."""
    time.sleep(_HEAD_START_SECONDS)
    table = yield from SIMULATORS["gaussian"].simulate(60)
    limit = Questions(limits=["y > 1"])
    for model in MODELS:
        settings = Settings(model=model, sampling=Sampling(chains=2, effort=0.05, most_rounds=1), questions=limit)
        yield from analysing(Study(table, settings))
    yield from SIMULATORS["ground-motion"].simulate(2)
    _marker().touch()
