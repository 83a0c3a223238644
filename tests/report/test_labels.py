"""The names, units and descriptions that a user gives."""

import json

import numpy as np
import pytest

import stochsense
from engine.errors import InputError
from engine.inputs.declared import Declared
from engine.jobs import finish
from engine.planning.batch import proposing
from engine.runs.interpretation import interpret
from engine.runs.options import ImportOptions
from engine.runs.reading import append_runs, table_from, write_csv
from guiapp.cli import main
from guiapp.project import save
from guiapp.report import write_report
from tests.analysis.conftest import BRIEF, base_runs
from tests.report.studies import composed

LABELS = {"x1": {"name": "Peak load", "unit": "kN", "description": "At the tip"}, "y": {"name": "Drift", "unit": "mm"}}


@pytest.fixture(scope="module")
def analysis():
    table = interpret(table_from(base_runs(100)), ImportOptions(labels=LABELS))
    laws = Declared(marginals={"x1": {"family": "uniform", "low": 0, "high": 1}})
    asked = {"questions": {"limits": ["y > 2"]}, "request": {"groups": {"both": ["x1", "x2"]}}}
    return stochsense.analyze(table, "y", distributions=laws, model="adaptive", sampling=BRIEF, **asked)


def test_labels_reach_every_chart_and_sentence(analysis, tmp_path):
    figures = composed(analysis).figures
    charts = [chart for figure in figures for chart in getattr(figure, "charts", [figure])]
    axes = {axis.label for chart in charts for axis in (chart.x, chart.y)}
    assert {"Peak load [kN]", "Drift [mm]", "Observed Drift [mm]"} <= axes and not {"Peak load", "Drift"} & axes
    assert "Peak load: At the tip." in figures[0].caption
    write_report(analysis, tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "Drift &gt; 2" in text and " mm (" in text


def test_files_keep_their_own_names(analysis, tmp_path):
    assert finish(proposing(analysis, 5)).names[2:5] == ("x1", "x2", "x3")
    for name in "x1", "Peak load":
        assert stochsense.predict(analysis, {name: [0.5], "x2": [0.5], "x3": [0]})[
            "Drift_mean"
        ].values == pytest.approx(1.5, abs=0.15)
    write_csv(analysis.study.table, tmp_path / "exported.csv")
    assert append_runs(analysis.study.table, tmp_path / "exported.csv")["Peak load"].values.size == 200


def test_a_projects_columns_are_labelled_without_a_new_fit(tmp_path, monkeypatch, analysis):
    monkeypatch.chdir(tmp_path)
    save(analysis, "study.stochsense")
    monkeypatch.setattr("engine.fitting.rounds.Rounds._sampling", None)
    assert (
        main(["analyze", "study.stochsense", "--name", "Drift=Sway", "--describe", "x2=a=b", "--json", "r.json"]) == 0
    )
    (output,) = json.loads((tmp_path / "r.json").read_text())["outputs"]
    assert (output["name"], output["unit"], output["inputs"][1]["description"]) == ("Sway", "mm", "a=b")
    assert output["limits"][0]["condition"] == "Sway > 2"
    assert main(["analyze", "study.stochsense", "--unit", "x9=m"]) == 2


def test_a_series_is_labelled_whole_and_names_stay_distinct():
    table = table_from({"a": np.arange(30.5), "c[t=1]": np.arange(31) % 7, "c[t=2]": np.arange(31) % 5})
    assert interpret(table, ImportOptions(labels={"c": {"name": "Dose"}})).names == ("a", "Dose[t=1]", "Dose[t=2]")
    with pytest.raises(InputError, match="Two columns"):
        interpret(table, ImportOptions(labels={"c": {"name": "a"}}))


@pytest.mark.parametrize("place", ["level", "input", "output"])
def test_a_text_of_any_length_fits_the_pdf(tmp_path, place):
    runs, long = base_runs(60), "w" * 3000
    name, output = long if place == "input" else "kind", long if place == "output" else "y"
    runs = {name: np.where(runs.pop("x1") < 0.5, long if place == "level" else "p", "q"), output: runs.pop("y")} | runs
    write_report(stochsense.analyze(runs, output, model="direct"), tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
