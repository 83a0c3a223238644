"""Setting ψ's prior from two target correlations, as in section 3.1.2 of the thesis."""

from functools import partial

from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from engine.exploring.thesis_previews import correlation_range, with_correlations
from engine.models.thesis.priors import ThesisPriors
from engine.runs.sample import Sample
from guiapp.window.document import Document
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import Label
from guiapp.window.worker import Worker

_QUESTION = (
    "How alike is the output's distribution at two runs picked at random? Give a range that you are 95% sure of: "
    "near 1, the inputs hardly change its shape; near 0, they change it entirely."
)


def _correlation_box(name: str) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=0.999, singleStep=0.05)
    box.setAccessibleName(name)
    return box


class Correlations(QWidget):
    """It shows the range that the present prior implies, until the user sets another."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._reader, self._solver = document, Worker(self), Worker(self)
        self._shown: tuple[ThesisPriors, Sample] | None = None
        self.low, self.high = _correlation_box("Lowest correlation"), _correlation_box("Highest correlation")
        self.apply, self.banner = QPushButton("Set ψ"), Banner()
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 8, 0, 0)
        for widget in self.low, Label("to", wrap=False), self.high, self.apply:
            row.addWidget(widget)
        row.addStretch()
        column.addWidget(Label("Or set it from two correlations", "heading"))
        column.addLayout(row)
        column.addWidget(self.banner)
        column.addWidget(Label(_QUESTION, "muted"))
        self.apply.clicked.connect(self._solve)

    def set_priors(self, priors: ThesisPriors, sample: Sample) -> None:
        if self._shown != (priors, sample):
            self._shown = priors, sample
            self._solver.cancel()
            self.banner.clear()
            self._reader.start(partial(correlation_range, priors, sample), self._show, self.banner.error)

    def _show(self, ends: tuple[float, float]) -> None:
        self.low.setValue(ends[0])
        self.high.setValue(ends[1])

    def _solve(self) -> None:
        if self._shown:
            work = partial(with_correlations, *self._shown, self.low.value(), self.high.value())
            self._solver.start(work, self._adopt, self.banner.error)

    def _adopt(self, priors: ThesisPriors) -> None:
        self.banner.clear()
        locality = priors.model_dump(include={"log_psi_mean", "log_psi_variance"})
        self._document.change_settings("Set the locality from correlations", {"thesis": locality})
