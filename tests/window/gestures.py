"""Working a control as a user does."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def enter(field, text):
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    field.insert(text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def pick(box, text):
    index = box.findText(text)
    assert index >= 0 and box.isEnabled(), text
    box.setCurrentIndex(index)
    box.activated.emit(index)
    box.textActivated.emit(text)


def click_line(lines, text, modifier=Qt.KeyboardModifier.NoModifier):
    place = lines.visualItemRect(lines.findItems(text, Qt.MatchFlag.MatchStartsWith)[0]).center()
    QTest.mouseClick(lines.viewport(), Qt.MouseButton.LeftButton, modifier, place)


def tick(lines, text, on=True):
    state = Qt.CheckState.Checked if on else Qt.CheckState.Unchecked
    lines.findItems(text, Qt.MatchFlag.MatchStartsWith)[0].setCheckState(state)


def drag(plot, start, stop, panel=0):
    """Drag with the mouse from one point of a plot's data to another."""
    (canvas := plot.canvas).finish()
    first, last = (canvas.mapFromScene(canvas.panels[panel].place_of(*point)) for point in (start, stop))
    left, kinds = Qt.MouseButton.LeftButton, QEvent.Type
    for kind, place, button, held in (
        (kinds.MouseMove, first, Qt.MouseButton.NoButton, Qt.MouseButton.NoButton),
        (kinds.MouseButtonPress, first, left, left),
        (kinds.MouseMove, (first + last) / 2, Qt.MouseButton.NoButton, left),
        (kinds.MouseMove, last, Qt.MouseButton.NoButton, left),
        (kinds.MouseButtonRelease, last, left, Qt.MouseButton.NoButton),
    ):
        QTest.qWait(20)  # pyqtgraph drops moves that come faster
        event = QMouseEvent(kind, place, canvas.mapToGlobal(place), button, held, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(canvas.viewport(), event)
