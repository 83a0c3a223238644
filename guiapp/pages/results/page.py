"""The Results page."""

from guiapp.pages.results import details
from guiapp.pages.results.across import CompareTab, DecisionTab, OutputsTab, TimeTab
from guiapp.pages.results.answers import AnswersTab
from guiapp.pages.results.limits import LimitsTab
from guiapp.pages.results.ranking import RankingTab
from guiapp.pages.results.scenarios import WhatIfTab
from guiapp.pages.tabs import TabbedPage


class ResultsPage(TabbedPage):
    needs = "analysis"
    kinds = AnswersTab, LimitsTab, WhatIfTab, DecisionTab, TimeTab, OutputsTab, CompareTab
    deeper = (
        RankingTab,
        details.SharesTab,
        details.SetsTab,
        details.RanksTab,
        details.MeasuresTab,
        details.PosteriorTab,
        details.ClassicalTab,
        details.TablesTab,
    )
