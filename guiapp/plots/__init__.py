"""Charts on screen. Importing this loads pyqtgraph, so do it when a page is first shown."""

from guiapp.plots.panel import Drag
from guiapp.plots.plot import Plot

__all__ = ["Drag", "Plot"]
