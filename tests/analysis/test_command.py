"""`stochsense analyze`, as a script would use it."""

import json

import pytest

import engine
from guiapp.cli import main
from tests.analysis.conftest import BRIEF, base_runs


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    engine.write_csv(engine.table_from(base_runs(150)), "runs.csv")
    (tmp_path / "brief.toml").write_text("[sampling]\n" + "".join(f"{k} = {v}\n" for k, v in BRIEF.items()))
    return tmp_path


def test_the_command_the_api_and_the_saved_project_agree(folder, capsys):
    options = ["--output", "y", "--settings", "brief.toml", "--seed", "3", "--measure", "gini"]
    assert main(["analyze", "runs.csv", *options, "--json", "result.json", "--project", "study.stochsense"]) == 0
    assert "influential" in capsys.readouterr().out
    result = json.loads((folder / "result.json").read_text())
    assert (result["format"], result["model"], result["seed"]) == (1, "stacked", 3)
    assert [each["name"] for each in result["outputs"][0]["inputs"]] == ["x1", "x2", "x3"]
    assert {"mi", "delta", "first_order", "gini"} <= result["outputs"][0]["inputs"][0]["measures"].keys()
    assert main(["analyze", "study.stochsense", "--json", "-"]) == 0
    assert json.loads(capsys.readouterr().out) == result
    scripted = engine.analyze("runs.csv", "y", measures="gini", seed=3, sampling=BRIEF)
    assert json.loads(scripted.result.model_dump_json()) == result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "z"], "no column named 'z'"),
        (["--measure", "sobol"], "Choose from: mi,"),
        (["--seed", "-1"], "seed"),
        (["--group", "g=x1,x9"], "must name different inputs"),
        (["--json", "runs.csv"], "already read or written"),
        (["--json", "missing/result.json"], "folder that exists"),
        (["--report", "report.odt"], ".html"),
        (["--distributions", "absent.toml"], "Cannot read absent.toml"),
        (["--settings", "runs.csv"], "not TOML"),
    ],
)
def test_bad_input_gets_a_message_and_loses_nothing(folder, capsys, options, message):
    before = (folder / "runs.csv").read_bytes()
    assert main(["analyze", "runs.csv", *options]) == 2
    assert message in capsys.readouterr().err
    assert (folder / "runs.csv").read_bytes() == before


def test_the_thesis_model_puts_residual_stress_first(shared, folder):
    lines = (shared / "data" / "runs" / "simdec_stress.csv").read_text().splitlines()
    (folder / "stress.csv").write_text("\n".join(lines[:401]))
    options = ["--output", "delta_sig", "--model", "thesis", "--settings", "brief.toml", "--json", "result.json"]
    assert main(["analyze", "stress.csv", *options]) == 0
    inputs = json.loads((folder / "result.json").read_text())["outputs"][0]["inputs"]
    assert max(inputs, key=lambda each: each["measures"]["mi"]["estimate"])["name"] == "sigma_res"


def test_the_ground_motion_study(folder):
    assert main(["simulate", "ground-motion", "--runs", "1000", "--out", "motions.csv"]) == 0
    inputs = engine.analyze("motions.csv", "peak_displacement", sampling={"most_rounds": 1}).result.outputs[0].inputs
    found = {each.name: each.measures["mi"].estimate for each in inputs}
    assert found == pytest.approx({"Vp": 0.275, "Tp": 0.262, "Ia": 0.077, "D5_95": 0, "f_mid": 0.038}, abs=0.06)


@pytest.mark.parametrize(
    ("method", "key"), [("saltelli", "jansen_total"), ("morris", "morris_mu_star"), ("factorial", None)]
)
def test_a_design_goes_from_its_making_to_a_report(folder, capsys, method, key):
    (folder / "inputs.toml").write_text("".join(f'[{n}]\nfamily = "uniform"\nlow = 0\nhigh = 1\n' for n in "abc"))
    assert main(["design", "inputs.toml", "--method", method, "--runs", "320", "--out", "design.csv"]) == 0
    design = {column.name: column.values for column in engine.read_runs(folder / "design.csv").columns}
    engine.write_csv(engine.table_from(design | {"y": design["a"] ** 2 + design["b"]}), "made.csv")
    assert main(["analyze", "made.csv", "--settings", "brief.toml", "--json", "r.json", "--report", "r.html"]) == 0
    output = json.loads((folder / "r.json").read_text())["outputs"][0]
    assert output["design"]["kind"] == method and output["design"]["description"] in capsys.readouterr().out
    assert [each["verdict"] for each in output["inputs"]] == ["influential", "influential", "negligible"]
    assert output["inputs"][2]["classical"].get(key, {"estimate": None})["estimate"] == (key and 0)
    assert ("First-order effect</th>" in (folder / "r.html").read_text("utf-8")) == bool(key)
