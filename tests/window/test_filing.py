"""Opening, saving, and never losing work."""

import errno
import os

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QSplitter

from engine.runs.reading import write_csv
from guiapp.project import load, save
from guiapp.window.application import prepare
from guiapp.window.preferences import preferences, recent_files
from guiapp.window.theme import theme


@pytest.fixture
def runs_file(project, tmp_path):
    write_csv(project.table, path := tmp_path / "a&b, σ.csv")
    return path


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    copy, left, plain = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), copy, data, left, plain))


def test_save_and_reopen_from_the_recent_files(with_analysis, make_window, answers, settle, tmp_path):
    with_analysis.document.change_settings("Seed", {"seed": 5})
    answers["file_to_save"].append(tmp_path / "mesh 0.5")
    with_analysis.menus.actions["Save"].trigger()
    settle()
    assert not with_analysis.document.modified
    assert recent_files() == [(tmp_path / "mesh 0.5.stochsense",)]

    other = make_window().shell
    settle()
    other.page.recent[0].click()
    settle()
    assert other.step == "results" and other.document.settings.seed == 5 and not other.document.is_current
    assert other.document.analysis.result == with_analysis.document.analysis.result


def test_a_failed_save_leaves_the_old_file_and_keeps_the_window_open(
    with_runs, window, answers, settle, tmp_path, monkeypatch
):
    with_runs.filing.save_to(path := tmp_path / "study.stochsense")
    settle()
    before = path.read_bytes()
    with_runs.document.change_settings("Seed", {"seed": 5})

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    answers["ask"].append("Save")
    window.close()
    settle()
    assert window.isVisible() and with_runs.document.modified and "No space" in with_runs.banner.text()
    assert path.read_bytes() == before and not list(tmp_path.glob(".*"))


def test_closing_saves_first_when_asked_to(with_runs, window, answers, settle, tmp_path):
    with_runs.document.change_settings("Seed", {"seed": 5})
    answers["ask"].append("Save")
    answers["file_to_save"].append(path := tmp_path / "study.stochsense")
    window.close()
    settle()
    assert not window.isVisible() and load(path).settings.seed == 5


def test_an_edit_during_a_save_is_still_unsaved(with_runs, settle, tmp_path):
    with_runs.filing.save_to(tmp_path / "study.stochsense")
    with_runs.document.change_settings("Seed", {"seed": 5})
    settle()
    assert with_runs.document.modified


def test_an_edit_while_another_file_is_read_is_not_dropped_unasked(with_runs, runs_file, answers, settle):
    with_runs.filing.open([runs_file])
    with_runs.document.change_settings("Seed", {"seed": 5})
    answers["ask"].append(None)
    settle()
    assert with_runs.document.settings.seed == 5 and not answers["ask"]


def test_dropping_opens_and_then_offers_to_append(window, shell, runs_file, answers, settle, tmp_path):
    drop(window, runs_file)
    settle()
    assert shell.step == "runs" and window.windowTitle().startswith("a&b, σ") and recent_files() == [(runs_file,)]
    (more := tmp_path / "more.csv").write_text("\n".join(runs_file.read_text().splitlines()[:11]))
    answers["ask"].append("Append Runs")
    drop(window, more)
    settle()
    assert shell.document.table.runs == 210
    shell.document.history.undo()
    assert shell.document.table.runs == 200


@pytest.mark.parametrize("name", ["damaged.stochsense", "damaged.csv"])
def test_a_file_that_cannot_be_read_costs_nothing(with_runs, project, settle, tmp_path, name):
    (tmp_path / name).write_bytes(bytes(100))
    with_runs.filing.open([tmp_path / name])
    settle()
    assert name in with_runs.banner.text() and with_runs.document.project is project and not recent_files()


def test_size_and_theme_are_remembered(window, shell, qtbot):
    shell.menus.actions["Dark"].trigger()
    window.resize(760, 600)
    size = window.size()
    window.close()
    theme.apply("light")
    prepare()
    qtbot.addWidget(again := type(window)())
    assert theme.colours.dark and again.height() == size.height()


def test_a_page_remembers_where_its_divider_was_dragged(with_runs, visit, make_window, project, settle, qtbot):
    splitter = visit("runs").findChild(QSplitter)
    splitter.moveSplitter(333, 1)
    qtbot.waitUntil(lambda: preferences().contains("layout/runs0"))
    other = make_window().shell
    other.document.reset(project)
    other.go("runs")
    settle()
    assert other.page.findChild(QSplitter).sizes() == splitter.sizes()


def test_saving_keeps_what_a_command_added_meanwhile(shell, analysed_project, settle, tmp_path):
    save(analysed_project, path := tmp_path / "study.stochsense")
    shell.filing.open([path])
    settle()
    shell.document.add_analysis(shell.document.analysis)
    save(analysed_project.analysis, path)
    for _ in range(2):
        shell.filing.save()
        settle()
        assert len(load(path).entries) == len(shell.document.project.entries) == 3 and not shell.document.modified
