"""The one widget that shows any chart."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QFontMetricsF, QGuiApplication, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMenu, QScrollArea, QToolButton, QVBoxLayout, QWidget

from guiapp.charts.chart import Figure, Panels
from guiapp.charts.colours import DARK, LIGHT, Palette
from guiapp.charts.figures import can_be_logarithmic, charts_of, data_of, rescaled
from guiapp.findings.sheets import save_tables
from guiapp.plots.canvas import Canvas
from guiapp.plots.legend import legend, named_layers
from guiapp.plots.panel import Drag
from guiapp.report import save_figure
from guiapp.window import dialogs
from guiapp.window.theme import theme
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.text import ElidedLabel, Label
from guiapp.window.worker import Work, Worker

_PATIENCE = 250  # milliseconds for which an old figure may stand in for the one being computed
_DATA_KINDS = "CSV table (*.csv);;Excel workbook (*.xlsx)"
_KINDS = "PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"


class Plot(QWidget):
    """A chart or panels, with title, legend and caption, in the current theme.

    Call `set_figure` as often as needed: it redraws in place. With too many rows or panels for its height, the plot
    scrolls; one that `grows` asks for the height instead, to suit a page that scrolls. Without `captioned`, the
    caption is left for the saved figure. With `on_drag`, dragging calls that and does not zoom.
    """

    def __init__(
        self, *, grows: bool = False, captioned: bool = True, on_drag: Callable[[Drag], object] | None = None
    ) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.canvas, self.banner, self.worker, self.saver = Canvas(on_drag), Banner(), Worker(self), Worker(self)
        self._next: Work | None = None
        self._logarithmic: dict[str, bool] = {}  # as the user chose, by axis
        self._scales: dict[str, QAction] = {}
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._say_working)
        self.title, self.caption, self.message = ElidedLabel(style="heading"), Label(style="muted"), Label("", "muted")
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._captioned, self._view = captioned, self.canvas if grows else self._scrolling()
        self.menu = self._make_menu()
        self._button = QToolButton(autoRaise=True)
        self._button.setText("⋯")
        self._button.setAccessibleName("Figure menu")
        self._button.setToolTip("Save, copy or rescale." + " Drag a rectangle on the plot to zoom in." * (not on_drag))
        self._button.clicked.connect(
            lambda: self.menu.popup(self._button.mapToGlobal(QPoint(0, self._button.height())))
        )
        heading, column = QHBoxLayout(), QVBoxLayout(self)
        heading.addWidget(self.title, 1)
        heading.addWidget(self._button)
        column.setContentsMargins(10, 6, 8, 8)
        column.setSpacing(3)
        column.addLayout(heading)
        for widget in self.banner, self.legend, self._view, self.message, self.caption:
            column.addWidget(widget, int(widget in (self._view, self.message)))
        theme.changed.connect(self._draw)
        self.set_message("")

    def set_figure(self, figure: Figure) -> None:
        if [(c.x.label, c.y.label) for c in charts_of(figure)] != [
            (c.x.label, c.y.label) for c in charts_of(self.figure)
        ]:
            self._logarithmic = {}
        self.figure = rescaled(figure, self._logarithmic) if self._logarithmic else figure
        self._draw()

    def set_message(self, text: str) -> None:
        """Show a sentence in place of a figure."""
        self.figure = None
        self.message.setText(text)
        self._draw()

    def compute(self, work: Work) -> None:
        """Show what `work` gives in a worker: a figure, a sentence, or a Job that ends in either."""
        self._next = None
        self.zoom_out()
        self.worker.start(work, self._arrive, self._arrive)
        self._patience.start()

    def follow(self, work: Work) -> None:
        """As `compute`, for a stream of small changes: work under way is shown, and then only the latest."""
        if self.worker.busy:
            self._next = work
        else:
            self.worker.start(work, self._arrive, self._arrive)

    def _arrive(self, outcome: Figure | str) -> None:
        self._patience.stop()
        if isinstance(outcome, str):
            self.set_message(outcome)
        else:
            self.set_figure(outcome)
        if work := self._next:
            self._next = None
            self.follow(work)

    def _say_working(self) -> None:
        if self.worker.busy:
            self.set_message("Working…")

    def save(self) -> None:
        if (figure := self.figure) and (path := dialogs.file_to_save(self, "Save figure", figure.title, _KINDS)):
            self.banner.info(f"Saving {path.name}…")
            self.saver.start(partial(save_figure, figure, path), lambda _: self.banner.clear(), self.banner.error)

    def save_data(self) -> None:
        if (figure := self.figure) and (path := dialogs.file_to_save(self, "Save data", figure.title, _DATA_KINDS)):
            self.saver.start(lambda: save_tables([data_of(figure)], path), lambda _: None, self.banner.error)

    def _rescale(self, direction: str, log: bool) -> None:
        self._logarithmic[direction] = log
        if self.figure:
            self.zoom_out()
            self.set_figure(self.figure)

    def copy(self) -> None:
        """Put the picture on the clipboard, with the rows that are scrolled out of sight."""
        self.canvas.finish()
        parts = [widget.grab() for widget in (self.title, self.legend, self.canvas) if not widget.isHidden()]
        picture = parts[-1].scaled(parts[-1].width(), sum(part.height() for part in parts))
        picture.fill(QColor(self._palette.paper))
        with QPainter(picture) as painter:
            for part in parts:
                painter.drawPixmap(0, 0, part)
                painter.translate(0, part.deviceIndependentSize().height())
        QGuiApplication.clipboard().setPixmap(picture)

    def zoom_out(self) -> None:
        for panel in self.canvas.panels:
            panel.zoom_out()

    @property
    def _palette(self) -> Palette:
        return DARK if theme.colours.dark else LIGHT

    def _scrolling(self) -> QScrollArea:
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setMinimumHeight(120)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(self.canvas)
        return area

    def _make_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("&Save Figure…", self.save)
        menu.addAction("Save &Data…", self.save_data)
        copy = menu.addAction("&Copy Figure", QKeySequence(QKeySequence.StandardKey.Copy), self.copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        for direction, name in ("x", "&Horizontal"), ("y", "&Vertical"):
            action = self._scales[direction] = menu.addAction(f"Logarithmic {name} Axis")
            action.setCheckable(True)
            action.triggered.connect(
                partial(lambda own, *_: self._rescale(own, self._scales[own].isChecked()), direction)
            )
        menu.addAction("&Zoom Out\tDouble-click", self.zoom_out)
        self.addActions(menu.actions())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        return menu

    def _draw(self) -> None:
        figure, palette = self.figure, self._palette
        charts = charts_of(figure)
        for direction, action in self._scales.items():
            action.setEnabled(any(can_be_logarithmic(chart, direction) for chart in charts))
            action.setChecked(any(getattr(chart, direction).log for chart in charts))
        self.title.setText(figure.title if figure else "")
        self.caption.setText(figure.caption if figure and self._captioned else "")
        self.legend.setText(legend(named_layers(charts), palette, QFontMetricsF(self.font())))
        self._view.setAccessibleName(self.title.text())
        self._view.setAccessibleDescription(figure.caption if figure else "")
        for label in self.title, self.caption, self.legend:
            label.setVisible(bool(label.text()))
        for part in self._view, self._button, *self.actions():
            part.setVisible(figure is not None)
        self.message.setVisible(figure is None)
        colours = QPalette()
        colours.setColor(QPalette.ColorRole.Window, QColor(palette.paper))
        self.setPalette(colours)
        self.canvas.show_charts(charts, getattr(figure, "columns", 1), isinstance(figure, Panels), palette)

    def hasHeightForWidth(self) -> bool:
        """Ask for no more height because the caption wraps, unless the plot grows."""
        return self._view is self.canvas

    def sizeHint(self) -> QSize:
        return QSize(420, 260)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.colours.grid))
            painter.setBrush(QColor(self._palette.paper))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
