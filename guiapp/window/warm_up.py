"""Compiling the kernels at the first launch, so that no analysis has to wait for them later."""

from pathlib import Path

from engine.analysis import analysing
from engine.jobs import Job, Progress
from engine.simulators.catalogue import SIMULATORS
from engine.study import Sampling, Settings, Study
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.worker import Worker

_NOTICE = (
    "First launch: Stochsense is compiling its numerical code for this computer, which happens only once. "
    "You can carry on, but an analysis may have to wait for it."
)


class WarmUp(Worker):
    """It gives way to the user's own work, which compiles what it needs itself."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.banner = Banner()
        self._rivals = (shell.analyser, shell.importer)
        for rival in self._rivals:
            rival.state_changed.connect(self._give_way)

    def start_if_needed(self) -> None:
        self.start(lambda: _marker().exists(), self._compile_unless)

    def _compile_unless(self, compiled: bool) -> None:
        if not compiled:
            self.banner.info(_NOTICE, ("Dismiss", self.banner.clear))
            self.start(_compiling, lambda _: self.banner.clear(), self.banner.error)
            self._give_way()

    def _give_way(self) -> None:
        self.set_paused(any(rival.busy for rival in self._rivals))


def _marker() -> Path:
    """Finding it loads the compiler, which is slow."""
    from engine.numerics.compiler import cache_folder

    return cache_folder() / "compiled"


def _compiling() -> Job[None]:
    """The default model comes first."""
    table = yield from SIMULATORS["gaussian"].simulate(60)
    for model in ("adaptive", "direct", "thesis"):
        settings = Settings(model=model, sampling=Sampling(chains=2, effort=0.05, most_rounds=1))
        yield from analysing(Study(table, settings))
    yield Progress("Compiling the ground-motion model")
    yield from SIMULATORS["ground-motion"].simulate(2)
    _marker().touch()
