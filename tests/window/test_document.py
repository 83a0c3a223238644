"""Edits, undo, and results that go out of date."""

from dataclasses import replace

import pytest

from engine.errors import InputError
from guiapp.window.sidebar import OUT_OF_DATE


def names(document):
    return [entry.name for entry in document.project.entries]


def test_undo_and_redo_are_named_and_track_unsaved_work(with_runs, window):
    document, actions = with_runs.document, with_runs.menus.actions
    assert not actions["Undo"].isEnabled()
    document.change_settings("Set a&b", {"seed": 3})
    assert actions["Undo"].text() == "&Undo Set a&&b" and window.isWindowModified()
    actions["Undo"].trigger()
    assert document.settings.seed == 0 and not window.isWindowModified()
    actions["Redo"].trigger()
    assert document.settings.seed == 3


def test_a_gesture_is_one_step_and_no_change_is_none(with_runs):
    document = with_runs.document
    document.change_settings("Seed", {"seed": 0})
    for seed in (1, 2, 3):
        document.change_settings("Seed", {"seed": seed}, merge=True)
    document.end_gesture()
    document.change_settings("Seed", {"seed": 4}, merge=True)
    assert document.history.count() == 2
    document.history.setIndex(0)
    assert document.settings.seed == 0


def test_a_refused_edit_changes_nothing(with_runs):
    with pytest.raises(InputError):
        with_runs.document.change_settings("Seed", {"seed": -1})
    assert not with_runs.document.modified


def test_the_output_chooser_selects_samples(with_runs, settle):
    combo = with_runs.header.outputs.combo
    assert combo.currentText() == "y"
    combo.activated.emit(combo.findText("x2 (now input)"))
    settle()
    assert with_runs.document.sample.output.name == combo.currentText() == "x2"
    with_runs.document.history.undo()
    settle()
    assert with_runs.document.sample.output.name == combo.currentText() == "y"


def test_a_selection_that_fails_is_explained_in_place(with_runs, visit):
    with_runs.document.change_settings("Filter", {"selection": {"filters": ("missing > 1",)}})
    assert not visit("inputs").isVisible()
    assert "missing" in with_runs.frames["inputs"].empty.text.text()


def test_a_stale_result_is_marked_on_every_step_until_restored(with_analysis, visit):
    shell = with_analysis
    shell.document.change_settings("Priors", {"thesis": {"noise_shape": 2}})
    assert shell.document.is_current  # the adaptive model ignores them
    shell.document.change_settings("Seed", {"seed": 1})
    assert shell.sidebar.notes()["results"] == OUT_OF_DATE
    for step in ("fit", "results", "explore", "checks", "report"):
        visit(step)
        banner = shell.frames[step].bar.banner
        assert banner.isVisible() and "has seed 1" in banner.text()
    banner.buttons[-1].click()
    assert shell.document.is_current and not banner.isVisible()


def test_analyses_are_renamed_and_deleted_undoably(with_analysis, answers):
    document, actions = with_analysis.document, with_analysis.menus.actions
    document.add_analysis(replace(document.analysis))
    answers["text"].extend(["y", "<b>fine</b>"])  # the first is taken, so it asks again
    actions["Rename Analysis…"].trigger()
    assert names(document) == ["y", "<b>fine</b>"]
    actions["Delete Analysis"].trigger()
    document.add_analysis(replace(document.analysis))
    document.history.setIndex(0)
    assert names(document) == ["y", "y (2)", "y (3)"]
    assert document.modified
    document.show_entry(document.project.entries[0])
    assert document.entry.name == "y"
