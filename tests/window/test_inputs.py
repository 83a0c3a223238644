import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.inputs.declared import read_declared
from engine.inputs.marginals import FAMILIES, Uniform
from engine.runs.reading import table_from
from guiapp.project import Project
from tests.window.gestures import enter, pick, tick


@pytest.fixture
def page(shell, visit):
    """wind and wave have a correlation of 0.7."""
    rng = np.random.default_rng(0)
    first, second, noise = rng.normal(size=(3, 400))
    columns = {"wind": 10 + first, "wave": 0.7 * first + 0.714 * second, "a&b": rng.random(400)}
    columns |= {"steel": rng.choice(["S235", "S355"], 400), "y": first + noise}
    shell.document.reset(Project(table_from(columns, ["y"])))
    return visit("inputs")


def declared(page):
    return page.document.settings.distributions


def test_every_family_starts_near_the_runs(page, settle):
    editor = page.marginals.editor
    for family in FAMILIES.keys() - {"categorical", "normal"}:
        pick(editor.family, family.capitalize())
        settle()
        law = declared(page).marginals["wind"]
        assert law == editor.law == page.distribution.marginals[0] and law.family == family
        assert law.quantile(np.linspace(0.001, 0.999, 500)).mean() == pytest.approx(10, abs=1)  # one deviation


def test_truncating_refusing_and_going_back(page, settle):
    marginals, fields = page.marginals, page.marginals.editor.fields
    enter(fields["maximum"], "10")
    settle()
    assert declared(page).marginals["wind"].maximum == 10
    curve = marginals.plot.figure.layers[-1]
    assert not curve.y[curve.x > 10.05].any() and np.trapezoid(curve.y, curve.x) == pytest.approx(1, abs=0.01)
    enter(fields["sd"], "-1")
    assert "greater than 0" in marginals.fault.text() and declared(page).marginals["wind"].sd > 0
    marginals.reset.click()
    settle()
    assert not declared(page).names and fields["maximum"].text() == "" == marginals.fault.text()
    marginals.list.setCurrentRow(1)
    pick(marginals.editor.family, "Log-normal")
    assert "has values down to" in marginals.fault.text() and not declared(page).names


def test_what_is_typed_and_tabbed_through_stays(page, settle, qtbot):
    def typed(field, *texts):
        field.setFocus(Qt.FocusReason.TabFocusReason)
        for text in texts:
            qtbot.keyClicks(page.window().focusWidget(), text)
            qtbot.keyClick(page.window().focusWidget(), Qt.Key.Key_Tab)
            settle()

    marginals = page.marginals
    page.window().activateWindow()
    marginals.list.setCurrentRow(2)
    typed(marginals.editor.fields["low"], "0.1", "0.9")
    assert declared(page).marginals["a&b"] == Uniform(low=0.1, high=0.9)
    marginals.list.setCurrentRow(3)
    typed(marginals.editor.fields["probabilities"], "3, 1")
    assert declared(page).marginals["steel"].probabilities == (0.75, 0.25)
    assert marginals.editor.fields["probabilities"].text() == "3, 1"
    enter(marginals.editor.fields["names"], "S235, S460")
    assert "No usable run has 'S460'" in marginals.fault.text()


def test_declaring_both_laws_keeps_their_correlation(page, settle):
    recognised = page.distribution.couplings[0].correlation[0, 1]
    for place in 0, 1:
        page.marginals.list.setCurrentRow(place)
        page.marginals.keep.click()
        settle()
    assert set(declared(page).marginals) == {"wind", "wave"}
    assert page.distribution.couplings[0].correlation[0, 1] == recognised == pytest.approx(0.7, abs=0.1)


def test_editing_dependence(page, settle):
    tab = page.dependence
    assert (tab.first.currentText(), tab.second.currentText()) == ("wind", "wave")
    enter(tab.value, "1.2")
    assert "less than 1" in tab.banner.text() and not declared(page).names
    enter(tab.value, "-0.4")
    settle()
    assert page.distribution.couplings[0].correlation[0, 1] == -0.4
    enter(tab.value, "0")
    settle()
    assert not page.distribution.blocks and "independent as declared" in page.banner.text()
    tab.observe.click()
    settle()
    assert declared(page).observed == (("wind", "wave"),) and not declared(page).correlations
    tab.reset.click()
    settle()
    assert not declared(page).names and "as recognised" in tab.state.text()


def test_groups_and_conditionals(page, settle):
    sets = page.sets
    tick(sets.inputs, "wind")
    sets.add()
    assert "at least two" in sets.banner.text()
    tick(sets.inputs, "wave")
    enter(sets.name, "weather")
    tick(sets.inputs, "wave")
    tick(sets.given, "wind")
    sets.add()
    settle()
    assert [each.name for each in page.document.settings.request.sets(page.document.sample.names)] == [
        "weather",
        "wave given wind",
    ]
    sets.requests.list.setCurrentRow(1)
    sets.requests.remove.click()
    assert not page.document.settings.request.conditionals and page.document.settings.request.groups


def test_the_file_is_that_of_the_command_line(page, settle, answers, tmp_path):
    whole = page.distribution.to_declared()
    answers["file_to_save"].append(path := tmp_path / "inputs.toml")
    page.save()
    settle()
    assert read_declared(path) == whole
    (wrong := tmp_path / "wrong.toml").write_text('[mass]\nfamily = "normal"\nmean = 0\nsd = 1\n')
    answers["file_to_open"].extend([wrong, path])
    page.load()
    settle()
    assert "'mass', which is not an input" in page.file_error.text() and not declared(page).names
    page.load()
    settle()
    assert declared(page) == whole and not page.file_error.text()


def test_a_declaration_that_no_longer_fits_can_be_removed(page, settle):
    law = {"family": "normal", "mean": 10, "sd": 1}
    page.document.change_settings("", {"distributions": {"marginals": {"wind": law, "mass": law}}})
    settle()
    page.banner.buttons[0].click()
    assert declared(page).names == ("wind",)
