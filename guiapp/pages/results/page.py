"""The Results page."""

from guiapp.pages.results.across import CompareTab, OutputsTab, TimeTab
from guiapp.pages.results.answers import AnswersTab
from guiapp.pages.results.details import ClassicalTab, MeasuresTab, PosteriorTab, RanksTab, SetsTab, TablesTab
from guiapp.pages.results.ranking import RankingTab
from guiapp.pages.tabs import TabbedPage


class ResultsPage(TabbedPage):
    needs = "analysis"
    kinds = (
        TimeTab,
        RankingTab,
        AnswersTab,
        OutputsTab,
        PosteriorTab,
        RanksTab,
        MeasuresTab,
        ClassicalTab,
        SetsTab,
        CompareTab,
        TablesTab,
    )
