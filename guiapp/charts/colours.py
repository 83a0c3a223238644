"""Colours by role or by series number. The hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Role = Literal["main", "second", "ink", "muted", "warning", "influential", "unresolved", "negligible"]
type Colour = Role | int  # a number picks a series colour, and wraps around
_MIDDLE = 0.3  # the luminance on which black and white text read equally well


@dataclass(frozen=True)
class Palette:
    paper: str
    grid: str
    ink: str
    muted: str
    series: tuple[str, ...]
    ramp: tuple[str, ...]  # evenly spaced stops of a heat map, from nothing to most
    diverging: tuple[str, ...]  # from most negative to most positive

    def __getitem__(self, colour: Colour) -> str:
        """The colour as #rrggbb."""
        if not isinstance(colour, str):
            return self.series[colour % len(self.series)]
        numbers = {"main": 0, "influential": 0, "second": 1, "unresolved": 1, "warning": 3}
        return self.series[numbers[colour]] if colour in numbers else self.ink if colour == "ink" else self.muted

    def on_cell(self, share: float, diverging: bool = False) -> str:
        """The colour of text that shows best on a heat map's cell, which lies at a share of the ramp."""
        stops = np.array([_channels(stop) for stop in (self.diverging if diverging else self.ramp)])
        cell = _brightness([np.interp(share, np.linspace(0, 1, len(stops)), channel) for channel in stops.T])
        return (min if cell > _MIDDLE else max)(self.ink, self.paper, key=lambda text: _brightness(_channels(text)))


def _channels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]


def _brightness(channels: list[float]) -> float:
    return float(np.power(channels, 2.2) @ [0.2126, 0.7152, 0.0722])


LIGHT = Palette(
    paper="#ffffff",
    grid="#e4e7eb",
    ink="#1f2933",
    muted="#87919c",
    series=("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#6b5b00", "#555555"),
    ramp=("#f7fafc", "#b5d6ec", "#4a9bcf", "#0b5f99", "#08304f"),
    diverging=("#8f3f00", "#eeb27f", "#f7fafc", "#86bce0", "#084c7c"),
)
DARK = Palette(
    paper="#1e2227",
    grid="#363c44",
    ink="#e4e7eb",
    muted="#8d97a3",
    series=("#56b4e9", "#e69f00", "#2fc49a", "#f07f3c", "#d98fb8", "#7f8fff", "#f0e442", "#c4c4c4"),
    ramp=("#23282e", "#1c4a6b", "#2c7bb0", "#6cbcea", "#d5edfb"),
    diverging=("#ffc08a", "#94531c", "#23282e", "#25638e", "#a5d8f7"),
)
