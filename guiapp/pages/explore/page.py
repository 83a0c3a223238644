"""The Explore page."""

from guiapp.pages.explore.curves import ClustersTab, ResponseTab, SeparationTab
from guiapp.pages.explore.prediction import PredictionTab
from guiapp.pages.explore.runs import RunsTab
from guiapp.pages.tabs import TabbedPage, why_no_model


class ExplorePage(TabbedPage):
    needs = "analysis"
    kinds = ResponseTab, PredictionTab, RunsTab
    deeper = SeparationTab, ClustersTab

    def refresh(self) -> None:
        text = f"{why_no_model(self.document)} Predictions need one."
        self.banner.info("" if self.document.fit else text, ("Go to Model", lambda: self.shell.go("model")))
        super().refresh()
