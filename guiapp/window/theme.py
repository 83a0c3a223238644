"""Light and dark. Read `theme.colours` when drawing, and redraw on `theme.changed`."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

MODES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}


@dataclass(frozen=True)
class Colours:
    """As "#rrggbb". `series` follows Okabe and Ito's palette, which colour-blind readers can tell apart."""

    dark: bool
    window: str
    background: str  # of plots, tables and fields
    stripe: str
    text: str
    muted: str  # secondary text, axes
    grid: str  # grid lines, borders
    accent: str
    on_accent: str
    selection: str
    good: str
    warning: str
    error: str
    series: tuple[str, ...]


LIGHT = Colours(
    dark=False,
    window="#f4f5f7",
    background="#ffffff",
    stripe="#f7f8fa",
    text="#1c2128",
    muted="#5a6370",
    grid="#d6dae0",
    accent="#0068a5",
    on_accent="#ffffff",
    selection="#d7e9f6",
    good="#00785a",
    warning="#946200",
    error="#b8420a",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8200", "#555555"),
)
DARK = Colours(
    dark=True,
    window="#24282e",
    background="#1a1d22",
    stripe="#20242a",
    text="#e4e7eb",
    muted="#a0a8b4",
    grid="#3f4650",
    accent="#56b4e9",
    on_accent="#0d1b24",
    selection="#27455a",
    good="#3cc9a0",
    warning="#e9b43c",
    error="#ff8f5e",
    series=("#56b4e9", "#e69f00", "#2fc79b", "#cc79a7", "#3d8fd1", "#f07a35", "#f0e442", "#bbbbbb"),
)


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.window), QColor(colours.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, colours.text),
        ((role.Base, role.ToolTipBase), colours.background),
        ((role.AlternateBase,), colours.stripe),
        ((role.Button,), "#363c45" if colours.dark else "#fbfbfc"),
        ((role.HighlightedText,), colours.on_accent),
        ((role.Highlight, role.Accent, role.Link, role.LinkVisited), colours.accent),
        ((role.PlaceholderText,), colours.muted),
        ((role.Mid,), colours.grid),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#737b86" if colours.dark else "#9aa1ab"))
    return palette


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode = ""
        self.colours = LIGHT

    def apply(self, mode: str) -> None:
        """`mode` is a key of MODES."""
        if not self.mode:
            QApplication.setStyle("Fusion")
            QGuiApplication.styleHints().colorSchemeChanged.connect(self._paint)
        self.mode = mode
        self._paint()

    def _paint(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.mode == "dark" or (self.mode == "system" and system_is_dark) else LIGHT
        QApplication.setPalette(_palette(self.colours))
        self.changed.emit()


theme = Theme()
