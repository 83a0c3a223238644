"""The Model page."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton

from guiapp.pages.model.expectations import ExpectationsTab
from guiapp.pages.model.options import MeasuresTab, SamplingTab
from guiapp.pages.model.priors import PriorsTab
from guiapp.pages.tabs import TabbedPage
from guiapp.window.shell import Shell
from guiapp.window.widgets.text import Label

_MODELS = {
    "adaptive": ("Adaptive model (recommended)", "Learns which inputs matter and how. Its defaults suit most studies."),
    "thesis": ("Thesis model", "The kernel stick-breaking regression of Huoh (2013). Best with few inputs."),
    "direct": ("Direct, with no model", "Classical estimators with resampling. No priors, but it needs more runs."),
}


class ModelPage(TabbedPage):
    needs = "samples"
    kinds = PriorsTab, ExpectationsTab, MeasuresTab, SamplingTab

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.models = {model: QRadioButton(name) for model, (name, _) in _MODELS.items()}
        group, grid = QButtonGroup(self), QGridLayout()
        grid.setContentsMargins(0, 4, 0, 6)
        grid.setVerticalSpacing(0)
        for place, (model, button) in enumerate(self.models.items()):
            description = Label(_MODELS[model][1], "muted")
            description.setIndent(20)
            button.setAccessibleDescription(description.text())
            button.clicked.connect(partial(self._choose, model))
            group.addButton(button)
            grid.addWidget(button, 0, place)
            grid.addWidget(description, 1, place)
            grid.setColumnStretch(place, 1)
        self.column.insertLayout(0, grid)

    def refresh(self) -> None:
        self.models[self.document.settings.model].setChecked(True)
        super().refresh()

    def _choose(self, model: str, _checked: bool = True) -> None:
        self.document.change_settings("Choose the model", {"model": model})
