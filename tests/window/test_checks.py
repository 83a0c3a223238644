"""The Checks page."""

from dataclasses import replace

import numpy as np
import pytest

from engine import analyze
from engine.estimates import Checks, Estimate
from engine.exploring.robustness import judge_priors, judge_runs
from engine.fitting.checks import HELD_OUT_CODES, disputed, judge_dispute, judge_held_out
from engine.rechecks import Variant
from guiapp.charts.chart import Line
from guiapp.project import load, save
from tests.report.studies import composed
from tests.window import tabs
from tests.window.conftest import QUICK
from tests.window.tabs import charts, layers

hold, tab = tabs.hold, tabs.tab


def runs(count):
    x, noise = np.random.default_rng(0).standard_normal((2, count))
    return {"x": x, "y": x + noise}


@pytest.fixture(scope="module")
def small():
    return analyze(runs(120), "y", sampling=QUICK["sampling"] | {"effort": 0.05})


def test_cross_validation_takes_the_place_of_reweighting(hold, small, tab, settle):
    hold(small)
    shown = tab("checks", "Held-out Runs")
    assert shown.verdict.text().startswith("By reweighting") and shown.plot.figure
    shown.start.click()
    settle()
    assert shown.verdict.text().startswith("By cross-validation") and not shown.start.isVisible()


def test_a_check_can_be_cancelled_and_run_again(hold, small, tab, settle):
    hold(small)
    shown = tab("checks", "Fewer Runs")
    shown.start.click()
    shown.cancel.click()
    settle()
    assert shown.plot.figure is None and shown.start.isEnabled()
    shown.start.click()
    settle()
    assert layers(shown.plot, Line)[0].x.tolist() == [30, 60, 120] and "60 runs" in shown.verdict.text()


def test_a_check_belongs_to_the_analysis_that_it_was_asked_of(hold, small, shell, tab, settle, tmp_path):
    hold(small)
    shown = tab("checks", "Other Priors")
    shown.start.click()
    shell.document.add_analysis(replace(small, fits={**small.fits}))
    settle()
    assert shown.plot.figure is None
    shell.document.show_entry(shell.document.project.entries[0])
    settle()
    assert charts(shown.plot)[0].y.categories[:3] == ("As analysed", "Another seed", "Smaller effects")
    save(shell.document.project, tmp_path / "checked.stochsense")
    checked = load(tmp_path / "checked.stochsense").entries[0].analysis
    assert checked.rechecks == shell.document.analysis.rechecks
    assert shown.plot.figure.title in [figure.title for figure in composed(checked).figures]


def test_a_check_that_cannot_run_says_why(hold, tab, settle):
    hold(analyze(runs(40), "y", model="direct"))
    shown = tab("checks", "Fewer Runs")
    shown.start.click()
    settle()
    assert shown.verdict.level == "error" and "too few runs" in shown.verdict.text()


def test_each_held_out_fault_has_its_code():
    sound = Checks(held_out=500, calibration=[0.1] * 10, coverage=0.9, log_score_gain=0.5, direct_mi=())
    faults = {"coverage": 0.6}, {"log_score_gain": -0.4}, {"calibration": [0.0, *[0.125] * 8, 0.0]}
    assert not list(judge_held_out(sound))
    assert [each.code for fault in faults for each in judge_held_out(sound.changed(fault))] == list(HELD_OUT_CODES)


def test_disagreements_name_the_input(with_analysis, tab):
    own = with_analysis.document.output
    assert tab("checks", "Against Direct Estimates").verdict.level == "good"
    large = Estimate(estimate=2, low=1.9, high=2.1)
    inputs = *own.inputs[:3], own.inputs[3].changed({"measures": {"mi": large}})
    other = own.changed({"inputs": inputs, "checks": {"direct_mi": (*own.checks.direct_mi[:3], large)}})
    names, mi = zip(*((each.name, each.measures["mi"]) for each in own.inputs), strict=True)
    contradicted = own.changed({"checks": {"disputed": disputed(other.checks, names, mi, dependent=())}})
    for finding in (
        *judge_dispute(contradicted.checks),
        judge_priors(own, [Variant("Another seed", own), Variant("Richer trend", other)]),
        judge_runs(own, [Variant("100 runs", other)]),
    ):
        assert finding.level == "warning" and "x4" in finding.text and "seed" not in finding.text
