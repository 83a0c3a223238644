"""The Fit page."""

from engine.wording import counted
from guiapp.pages.fit.chains import ChainsTab
from guiapp.pages.fit.controls import Controls
from guiapp.pages.fit.so_far import SoFarTab
from guiapp.pages.tabs import TabbedPage, why_no_model
from guiapp.window.shell import Shell
from guiapp.window.widgets.empty import EmptyState


class FitPage(TabbedPage):
    needs = "runs"
    shows_results = True
    kinds = SoFarTab, ChainsTab

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.controls, self.empty = Controls(shell), EmptyState()
        self.bar.setTabBarAutoHide(True)
        self.column.insertWidget(0, self.controls)
        self.column.addWidget(self.empty, 1)
        shell.analyser.state_changed.connect(self.invalidate)
        shell.analyser.started.connect(lambda: self.show_tab(SoFarTab.title))

    def refresh(self) -> None:
        super().refresh()
        analyser, shell = self.shell.analyser, self.shell
        self.controls.setVisible(analyser.busy)
        self.empty.setVisible(self.bar.isHidden())
        self._tell_outcome()
        if analyser.busy:
            self.empty.tell("Answering", "The questions are being put to the runs.")
        elif self.document.analysis:
            text = "This model's draws are independent." if self.document.fit else why_no_model(self.document)
            self.empty.tell("No chains", text, ("Show Results", lambda: shell.go("results")))
        else:
            text = "While a model is fitted, its chains are traced here, with how well they agree."
            self.empty.tell("Nothing is fitted yet", text, ("Analyse", analyser.analyse))

    def _tell_outcome(self) -> None:
        analyser, fit, output = self.shell.analyser, self.document.fit, self.document.output
        if analyser.busy or not fit or not output or not fit.model.markov:
            self.banner.clear()
            return
        work = f"{counted(fit.rounds, 'round')} of {counted(len(fit.chains), 'chain')}"
        actions = ("&Continue", analyser.continue_fit), ("Show &Results", lambda: self.shell.go("results"))
        if fit.is_brief:
            self.banner.info("This output had a brief fit, after a similar one's. Continue for a full one.", *actions)
        elif output.converged:
            self.banner.tell("good", f"The measures converged in {work}. Continuing refines them further.", *actions)
        else:
            self.banner.warning(f"The measures have not converged after {work}. Continue for another.", *actions)
