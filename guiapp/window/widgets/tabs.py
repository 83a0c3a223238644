"""The one style of tabs."""

from PySide6.QtWidgets import QTabWidget


class FlatTabs(QTabWidget):
    """Tabs with no pane behind the pages, which the dark theme would draw too pale for muted text."""

    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.tabBar().setAccessibleName("Views")
        self.tabBar().setExpanding(False)

    def hasHeightForWidth(self) -> bool:
        """Never, or a caption that wraps would make the page scroll until every plot had its preferred height."""
        return False
