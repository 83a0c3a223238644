"""The real dialogs, for which the other tests give answers."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from guiapp.window.dialogs import ask, file_to_save


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


def when_open(act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))


@pytest.mark.parametrize("pressed, answer", [("Save", "Save"), ("Discard", "Discard"), ("Cancel", None)])
def test_a_question_gives_the_choice_pressed(parent, pressed, answer):
    when_open(lambda box: next(button for button in box.buttons() if pressed in button.text()).click())
    assert ask(parent, "Save?", "", ["Save", "Discard"]) == answer


def test_a_name_without_a_suffix_gets_that_of_its_kind(parent, tmp_path):
    def choose(dialog):
        dialog.filterSelected.emit("PDF (*.pdf)")
        dialog.findChild(QLineEdit).setText(str(tmp_path / "chart"))
        dialog.accept()

    when_open(choose)
    assert file_to_save(parent, "Save", "a/b.png", "PNG (*.png);;PDF (*.pdf)") == tmp_path / "chart.pdf"
