"""What the tutorials' files bring out in the window."""

from pathlib import Path

from engine import analyze
from engine.exploring.fitted import fitted
from engine.exploring.predictive import Predictor
from tests.window.conftest import QUICK
from tests.window.gestures import enter, pick

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def test_the_output_that_the_warning_names_is_on_offer(make_window, settle):
    shell = make_window(EXAMPLES / "mast.dat").shell
    settle()
    assert "choose the output 'failed'" in shell.page.banner.text()
    pick(shell.header.outputs.combo, "failed (whether a run fails)")
    assert shell.document.settings.selection.outputs == ("failed",)


def test_quantiles_inside_a_point_mass_are_exactly_its_value():
    model = fitted(analyze(EXAMPLES / "pond.csv", "fish", **QUICK), "fish")
    assert Predictor(model).at([0.2, 0.5, 60]).quantiles.tolist() == [0, 0, 0]


def test_from_a_file_to_a_failure_probability(make_window, settle):
    shell = make_window(EXAMPLES / "crack.csv").shell
    settle()
    shell.document.change_settings("", QUICK)
    shell.header.analyse.click()
    settle()
    shell.page.show_tab("Limits")
    settle()
    enter(shell.page.tabs["Limits"].limits, "life < 6e5")
    settle()
    chance = shell.document.output.limits[0].chance
    assert 0.01 < chance.low < 0.0356 < chance.high < 0.07  # from four million runs
