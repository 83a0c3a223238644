"""The Checks page."""

from guiapp.pages.checks.tabs import DirectTab, HeldOutTab, PredictedTab, PriorsTab, RunsTab
from guiapp.pages.tabs import TabbedPage, why_no_model


class ChecksPage(TabbedPage):
    needs = "analysis"
    kinds = PredictedTab, HeldOutTab, DirectTab, PriorsTab, RunsTab

    def refresh(self) -> None:
        text = f"{why_no_model(self.document)} So there are no predictions or priors to check."
        self.banner.info("" if self.document.fit else text, ("Go to Model", lambda: self.shell.go("model")))
        super().refresh()
