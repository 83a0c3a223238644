"""The output's predicted distribution, under sliders for the inputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from engine.analysis import Analysis
from engine.arrays import Array
from engine.exploring.fitted import fitted
from engine.exploring.predictive import Predictor
from engine.inputs.values import landmarks, spaced, typical
from engine.questions.fitted import Fitted
from engine.wording import listed
from guiapp.charts.chart import Figure
from guiapp.charts.predictive import prediction_figure, slices_figure
from guiapp.pages.controls import column, scrolling
from guiapp.pages.explore.dials import Dials, Range, text_of
from guiapp.pages.tabs import ModelTab
from guiapp.plots import Plot
from guiapp.window.widgets.banner import Banner
from guiapp.window.worker import Worker

_MOST_DIALS, _STOPS = 24, 101
_COMPARE = "Side by side &along"


@dataclass(frozen=True, eq=False)
class Bench:
    """All that a prediction needs, prepared once for an output."""

    fitted: Fitted
    predictor: Predictor
    ranges: dict[str, Range]

    @classmethod
    def prepare(cls, analysis: Analysis, output: str) -> Bench:
        found = fitted(analysis, output)
        pairs = zip(found.sample.inputs, found.problem.inputs.marginals, strict=True)
        ranges = {runs.name: Range(runs, spaced(law, _STOPS), typical(law)) for runs, law in pairs}
        return cls(found, Predictor(found), ranges)

    def point(self, values: Mapping[str, float]) -> Array:
        return np.array([values.get(name, reach.typical) for name, reach in self.ranges.items()])

    def figure(self, values: Mapping[str, float], kept: Mapping[str, float] | None, along: str | None) -> Figure:
        sample, at = self.fitted.sample, self.predictor.at
        if along is None:
            return prediction_figure(sample.output, at(self.point(values)), at(self.point(kept)) if kept else None)
        runs, law = self.ranges[along].column, self.fitted.problem.inputs.marginals[sample.names.index(along)]
        slices = {text_of(runs, value): at(self.point({**values, along: value})) for value in landmarks(law)}
        return slices_figure(sample.output, along, slices)

    def caveat(self, values: Mapping[str, float]) -> str:
        spans = {name: self.ranges[name] for name in values}
        beyond = [name for name, reach in spans.items() if not reach.values[0] <= values[name] <= reach.values[-1]]
        if beyond:
            return f"Few runs or none have such a value of {listed(beyond)}, so this is an extrapolation."
        if blocks := self.fitted.problem.inputs.blocks:
            names = listed([self.fitted.sample.names[j] for block in blocks for j in block])
            return f"{names} depend on one another, so some settings lie far from every run."
        return ""


class PredictionTab(ModelTab):
    title = "At Chosen Inputs"

    def build(self) -> None:
        self.bench: Bench | None = None
        self.dials, self.plot, self.banner = Dials([]), Plot(), Banner()
        self.keep, self.reset = QPushButton("&Keep for Comparison"), QPushButton("&Reset")
        self._subject: tuple[Analysis, str] | None = None
        self._kept: dict[str, float] | None = None
        self._area, self._preparer, row = scrolling(column()), Worker(self), QHBoxLayout()
        self._area.setFixedWidth(17 * self.fontMetrics().height())
        self.keep.setCheckable(True)
        self.reset.setToolTip("Put every input back to its median")
        row.addWidget(self._area)
        row.addWidget(self.plot, 1)
        self.column.addLayout(row, 1)
        self.column.addWidget(self.banner)
        self.add_control(self.reset)
        self.add_control(self.keep)
        self.reset.clicked.connect(lambda: self.dials.reset())
        self.keep.toggled.connect(self._keep)

    def refresh(self) -> None:
        self._along = self.choose(_COMPARE, [("No input", None), *((name, name) for name in self.ranked_names)])
        self.keep.setEnabled(self._along is None)
        if self._subject != (subject := (self.analysis, self.output.name)):
            self._subject, self.bench = subject, None
            self.plot.compute(lambda: "Working…")
            self._preparer.start(partial(Bench.prepare, *subject), self._set_bench, self.plot.set_message)
        self._predict()

    def _set_bench(self, bench: Bench) -> None:
        if self._subject != (self.document.analysis, self.document.output and self.document.output.name):
            self._subject = None  # it changed while this tab was hidden
            return
        earlier = self.dials.dials
        self.bench, self.dials = bench, Dials([bench.ranges[name] for name in self.ranked_names[:_MOST_DIALS]])
        for name, dial in self.dials.dials.items():  # so that outputs can be compared at one point
            if name in earlier and earlier[name].value != earlier[name].reach.typical:
                dial.take(earlier[name])
        self._area.setWidget(self.dials)
        self.dials.moved.connect(self._predict)
        self.page.order_focus()
        self.keep.setChecked(False)
        self._predict()

    def _values(self) -> dict[str, float]:
        return {name: dial.value for name, dial in self.dials.dials.items()}

    def _keep(self, keeping: bool) -> None:
        self._kept = self._values() if keeping else None
        self._predict()

    def _predict(self) -> None:
        if bench := self.bench:
            values, rest = self._values(), len(bench.ranges) - _MOST_DIALS
            held = f"The {rest:,} inputs ranked lowest stay at their medians." if rest > 0 else ""
            self.banner.info(f"{bench.caveat(values)} {held}".strip())
            self.plot.follow(partial(bench.figure, values, self._kept, self._along))
