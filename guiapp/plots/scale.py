"""One axis as a map from the data to 0..1. Qt draws only those shares, so any unit and magnitude is safe."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from guiapp.charts import chart as c

Direction = Literal["x", "y"]
_MARGIN, _FAR, _LARGEST = 0.04, 50.0, 1e300


@dataclass(frozen=True)
class Scale:
    """A map from an axis's data to 0..1. On a log axis, `start` and `stop` are powers of ten."""

    start: float
    stop: float
    log: bool = False
    whole: bool = False  # the data are whole numbers, so the ticks are too

    def shares(self, values: ArrayLike) -> Array:
        """Map values to shares of the axis. One that a log axis cannot show falls far below it."""
        values = np.asarray(values, float)
        scaled = np.log10(np.maximum(values, 1e-300)) if self.log else values
        return np.clip((scaled - self.start) / (self.stop - self.start), -_FAR, _FAR)

    def value(self, share: float) -> float:
        scaled = self.start + share * (self.stop - self.start)
        return 10.0 ** min(scaled, 308) if self.log else scaled

    def stretched(self, low: float, high: float) -> Scale:
        """The scale whose ends lie at these shares of this one."""
        length = self.stop - self.start
        return replace(self, start=self.start + low * length, stop=self.start + high * length)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values and their texts."""
        low, high = sorted([self.value(0), self.value(1)])
        if self.log and high > 4 * low > 0:
            return _texts(_decades(low, high, most), 1, alike=high > 1e4)
        rough = max((high - low) / most, 4 * math.ulp(max(abs(low), abs(high))))
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        step = max(step, 1) if self.whole and high - low >= 2 else step
        digits = math.ceil(math.log10(max(abs(low), abs(high)) / power + 1))
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(counts) < 2 and most < 4:
            return self.ticks(most + 1)
        return _texts([count * step for count in counts], digits)


def _decades(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), min(math.ceil(math.log10(high)), 307) + 1)
    for factors in (1, 2, 5), (1, 3), (1,):
        values = [value for power in powers for factor in factors if low <= (value := factor * 10.0**power) <= high]
        if len(values) <= most + 1:
            return values
    return values[:: math.ceil(len(values) / most)]


def _texts(values: list[float], digits: int, alike: bool = True) -> list[tuple[float, str]]:
    """Write an axis's values; if `alike`, either all or none with an exponent."""
    texts = [f"{value:,.{max(digits, 7)}g}" for value in values]
    if alike and any("e" in text for text in texts):
        texts = [re.sub(r"\.?0*e", "e", f"{value:.{max(digits, 6)}e}") if value else "0" for value in values]
    texts = [re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text).replace("-", "−") for text in texts]
    return list(zip(values, texts, strict=True))


def fitting(chart: c.Chart, direction: Direction) -> Scale:
    """The scale that shows all of a chart's layers, unless its axis has limits."""
    axis: c.Axis = getattr(chart, direction)
    if axis.categories:
        ends = axis.limits or (-0.5, len(axis.categories) - 0.5)
        return Scale(*sorted(ends, reverse=direction == "y"))  # type: ignore[arg-type]
    parts = [np.ravel(part) for layer in chart.layers for part in _extent(layer, direction)]
    values = np.concatenate([np.empty(0), *parts])
    values = values[(abs(values) < _LARGEST) & ((values > 0) | (not axis.log))]
    limits = axis.limits if axis.limits and np.isfinite(axis.limits).all() else None
    ends = limits or ((values.min(), values.max()) if len(values) else (float(axis.log), 1.0))
    low, high = (math.log10(max(end, 1e-300)) if axis.log else float(end) for end in ends)
    whole = bool(len(values)) and not (values[:2000] % 1).any()
    if abs(high - low) < 1 / _LARGEST:
        reach = 0.05 * abs(low) if abs(low) > 20 else 1.0
        return Scale(low - reach * (1 if low or axis.log else _MARGIN), high + reach, axis.log, whole)
    scale = Scale(low, high, axis.log, whole)
    if limits or any(isinstance(layer, c.HeatMap) for layer in chart.layers):
        return scale
    grounded = low == 0 and not axis.log and any(_rises(layer, direction) for layer in chart.layers)
    return scale.stretched(0 if grounded else -_MARGIN, 1 + _MARGIN)


def _rises(layer: c.Layer, direction: Direction) -> bool:
    """Whether the layer stands on zero along this direction."""
    return isinstance(layer, c.Bars | c.Histogram) and getattr(layer, "horizontal", False) == (direction == "x")


def _extent(layer: c.Layer, direction: Direction) -> Iterator[ArrayLike]:
    is_x = direction == "x"
    if _rises(layer, direction):
        yield 0.0
    match layer:
        case c.Line() | c.Points() | c.Labels():
            yield layer.x if is_x else layer.y
        case c.Band():
            yield from [layer.x] if is_x else [layer.low, layer.high]
        case c.Histogram():
            yield layer.edges if is_x else layer.heights
        case c.Bars() if layer.horizontal == is_x:
            yield layer.values
        case c.Bars():
            yield np.add.outer(layer.positions, [-layer.width / 2, layer.width / 2])
        case c.Intervals():
            yield from [layer.low, layer.high] if layer.horizontal == is_x else [layer.positions]
        case c.Rule() if layer.axis == direction:
            yield layer.at
        case c.Span() if layer.axis == direction:
            yield layer.low, layer.high
        case c.HeatMap():
            yield layer.bounds()[:2] if is_x else layer.bounds()[2:]
