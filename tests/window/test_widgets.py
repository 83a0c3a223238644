"""The shared widgets and the help."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocumentFragment

from engine.inputs.marginals import Uniform
from engine.measures.catalogue import MEASURES
from engine.models.adaptive.priors import AdaptivePriors
from engine.models.thesis.priors import ThesisPriors
from guiapp.findings.table import Table
from guiapp.window.help.browser import HelpBrowser
from guiapp.window.help.topics import TOPICS, text_of
from guiapp.window.widgets.form import RecordForm
from guiapp.window.widgets.table import TableView
from guiapp.window.widgets.text import tooltip


@pytest.fixture
def form(qtbot):
    qtbot.addWidget(form := RecordForm(ThesisPriors))
    form.set_record(ThesisPriors())
    form.heard = []
    form.edited.connect(lambda record, _: form.heard.append(record))
    return form


def enter(qtbot, editor, text):
    editor.selectAll()
    qtbot.keyClick(editor, Qt.Key.Key_Delete)
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)


def test_a_form_edits_every_kind_of_field(form, qtbot):
    assert set(form.editors) == set(ThesisPriors.model_fields)
    enter(qtbot, form.editors["noise_scale"], "1e-9")
    enter(qtbot, form.editors["log_psi_mean"], "2")
    enter(qtbot, form.editors["log_psi_mean"], "")
    qtbot.keyClick(form.editors["grid_points"], Qt.Key.Key_Up)
    form.editors["standardise"].toggle()
    form.editors["knots"].setCurrentIndex(1)
    assert form.heard[-1] == ThesisPriors(noise_scale=1e-9, grid_points=52, standardise=False, knots="grid")
    form.set_record(ThesisPriors())
    assert len(form.heard) == 6 and form.editors["noise_scale"].text() == "0.1"


@pytest.mark.parametrize("text", ["-1", "nan", "1,5", "", "inf"])
def test_a_form_explains_a_refused_value(form, qtbot, text):
    enter(qtbot, form.editors["noise_scale"], text)
    qtbot.keyClick(form.editors["noise_scale"], Qt.Key.Key_Return)
    assert not form.heard and form.banner.text().startswith("Noise scale")
    enter(qtbot, form.editors["noise_shape"], "2")
    assert form.heard == [ThesisPriors(noise_shape=2)] and form.editors["noise_scale"].text() == text
    enter(qtbot, form.editors["noise_scale"], "3")
    assert not form.banner.text() and form.heard[-1] == ThesisPriors(noise_shape=2, noise_scale=3)


def test_fields_that_suit_only_each_other_apply_together(qtbot):
    qtbot.addWidget(form := RecordForm(Uniform, ("low", "high")))
    form.set_record(Uniform(low=0, high=1))
    enter(qtbot, form.editors["low"], "20")
    enter(qtbot, form.editors["high"], "30")
    assert form.record == Uniform(low=20, high=30) and not form.banner.text()


def test_a_table_is_copied_and_saved_with_every_digit_and_no_formula(qtbot, answers, settle, tmp_path):
    qtbot.addWidget(view := TableView())
    view.set_table(Table("Measures", ["Input", "MI"], [["=1+1", 1 / 3], ["σ", 2.5]]))
    view.copy()
    assert QGuiApplication.clipboard().text().split() == ["Input", "MI", "'=1+1", repr(1 / 3), "σ", "2.5"]
    view.setCurrentIndex(view.model().index(0, 1))
    view.copy()
    assert QGuiApplication.clipboard().text() == repr(1 / 3)
    answers["file_to_save"].append(path := tmp_path / "table.csv")
    view.save()
    settle()
    assert path.read_text("utf-8-sig").split() == ["Input,MI", f"'=1+1,{1 / 3}", "σ,2.5"]


def test_a_tooltip_shows_markup_as_typed(qapp):
    assert QTextDocumentFragment.fromHtml(tooltip("<b>x</b> &amp; y")).toPlainText() == "<b>x</b> &amp; y"


def test_the_help_explains_every_measure_and_prior(shell):
    shell.show_help("measures#hsic")
    browser = shell.findChild(HelpBrowser)
    assert all(measure.meaning in browser.text.toPlainText() for measure in MEASURES.values())
    assert browser.text.verticalScrollBar().value() > 0
    browser.search.setText("stick concentration")
    fields = AdaptivePriors.model_fields | ThesisPriors.model_fields
    assert all(field.description in browser.text.toPlainText() for field in fields.values())


def test_every_link_in_the_help_leads_somewhere():
    links = [link for topic in TOPICS for link in re.findall(r"\]\((\w+)#?(\w*)\)", text_of(topic))]
    assert links and all(topic in TOPICS and key in ("", *MEASURES) for topic, key in links)
