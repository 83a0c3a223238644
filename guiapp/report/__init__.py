"""Reports and published figures. They need no display, and nothing here imports Qt."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from guiapp.charts.chart import Figure

__all__ = ["save_figure"]


def save_figure(figure: Figure, path: str | Path) -> None:
    """Save a chart, or panels of them, as .png, .svg or .pdf. It is safe in a worker thread."""
    from guiapp.report.figures import saving

    saving.save(figure, Path(path))
