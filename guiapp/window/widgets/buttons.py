"""The button for the main thing to do."""

from PySide6.QtWidgets import QPushButton

from guiapp.window.theme import theme


class PrimaryButton(QPushButton):
    def __init__(self, text: str = "") -> None:
        super().__init__(text)
        theme.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        colours = theme.colours
        self.setStyleSheet(
            f"QPushButton {{ background: {colours.accent}; color: {colours.on_accent}; font-weight: 600;"
            f" border: 2px solid {colours.accent}; border-radius: 4px; padding: 3px 16px; outline: none }}"
            f"QPushButton:focus, QPushButton:hover {{ border-color: {colours.text} }}"
            f"QPushButton:disabled {{ background: {colours.grid}; border-color: {colours.grid};"
            f" color: {colours.muted} }}"
        )
