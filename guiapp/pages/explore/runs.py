"""The runs themselves: ranges dragged out in one view pick the same runs in all."""

from functools import partial

import numpy as np

from engine.exploring.fitted import sample_of
from engine.runs.sample import Sample
from guiapp.charts.brushing import Scaled, brushed_scatters, inside, parallel_chart
from guiapp.pages.controls import button, column, panel, row, yielding
from guiapp.pages.runs.grid import Grid
from guiapp.pages.tabs import ResultTab
from guiapp.plots import Drag, Plot
from guiapp.window.widgets.text import ElidedLabel
from guiapp.window.worker import Worker

_AXES, _SCATTERS = 8, 2
_HINT = "Drag along an axis, or a rectangle on a scatter plot, to pick runs. Click an axis to free it."


class RunsTab(ResultTab):
    title = "The Runs"

    def build(self) -> None:
        self.plot, self.scatters = Plot(on_drag=self._along_axis), Plot(on_drag=self._over_scatter)
        self.grid, self.count, self._worker = Grid("The runs picked"), ElidedLabel(), Worker(self)
        self.clear = button("&Clear", self._clear)
        self.ranges: dict[str, tuple[float, float]] = {}
        self._sample: Sample | None = None
        self._axes: list[Scaled] = []
        self.controls.insertWidget(1, self.count, 1000)
        self.controls.addWidget(self.clear)
        below = panel(row((self.scatters, 3), (self.grid, 2)))
        self.column.addLayout(column(yielding(self.plot, 200), yielding(below, 200)), 1)

    def refresh(self) -> None:
        names = self.choose_inputs(self.ranked_names, _AXES)
        if self.is_new(names):
            self._worker.start(partial(sample_of, self.analysis, self.output.name), partial(self._take, names))

    def _take(self, names: tuple[str, ...], sample: Sample) -> None:
        self.ranges = self.ranges if sample is self._sample else {}
        columns = sample.output, *(sample.inputs[sample.names.index(name)] for name in names)
        self._sample, self._axes = sample, [Scaled(each) for each in columns]
        self._show()

    def _along_axis(self, drag: Drag) -> None:
        axis = self._axes[min(max(round(drag.x[0]), 0), len(self._axes) - 1)]
        self._brush(axis.column.name, axis.value(drag.y[0]), axis.value(drag.y[1]), drag.y[0] == drag.y[1])
        self._show()

    def _over_scatter(self, drag: Drag) -> None:
        for axis, (start, stop) in (self._axes[1 + drag.panel], drag.x), (self._axes[0], drag.y):
            self._brush(axis.column.name, start, stop, start == stop)
        self._show()

    def _brush(self, name: str, start: float, stop: float, is_click: bool) -> None:
        self.ranges = {key: ends for key, ends in self.ranges.items() if key != name}
        self.ranges |= {} if is_click else {name: (min(start, stop), max(start, stop))}

    def _clear(self) -> None:
        self.ranges = {}
        self._show()

    def _show(self) -> None:
        if not (sample := self._sample):
            return
        chosen, columns = inside((sample.output, *sample.inputs), self.ranges), [axis.column for axis in self._axes]
        self.plot.follow(partial(parallel_chart, self._axes, self.ranges, chosen))
        self.scatters.follow(partial(brushed_scatters, columns[0], columns[1 : 1 + _SCATTERS], chosen))
        self.grid.runs.show_runs(self.analysis.study.table, sample.numbers[chosen] - 1)
        self.count.setText(f"{np.count_nonzero(chosen):,} of the {len(chosen):,} runs." if self.ranges else _HINT)
        self.clear.setEnabled(bool(self.ranges))
