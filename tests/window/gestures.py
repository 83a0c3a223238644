"""Working a control as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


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
