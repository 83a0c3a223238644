"""Colours by role or by series number. The hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Role = Literal["main", "second", "ink", "muted", "warning", "influential", "unresolved", "negligible"]
Colour: TypeAlias = Role | int  # a number picks a series colour, and wraps around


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

    def on_ramp(self, strength: float) -> str:
        """The colour of text on a heat map's cell, whose strength runs from 0 to 1."""
        return self.paper if strength > 0.6 else self.ink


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
