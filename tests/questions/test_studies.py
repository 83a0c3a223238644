"""The questions as users ask them: of fitted models, of the runs alone, and of a saved project."""

import json
import tomllib

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr, ndtri

import stochsense
from engine.fitting.chain import Chain
from guiapp.cli import main
from guiapp.report.content.repeating import settings_text
from stochsense.distributions import sobol_points, write_declared
from tests.analysis.conftest import BRIEF
from tests.questions.known import covers, declared

A, B, C, NOISE, OTHER = ndtri(sobol_points(512, 5, np.random.default_rng(0))).T
LOGNORMAL = {"a": A, "b": B, "c": C, "y": np.exp(A + 0.5 * B + 0.5 * NOISE)}
HALVED = '[a]\nfamily = "normal"\nmean = 0\nsd = 0.5\n'


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    stochsense.save(stochsense.analyze(LOGNORMAL, "y", distributions=declared("abc"), sampling=BRIEF), folder / "s")
    return (folder / "s").read_bytes()


@pytest.fixture
def folder(saved, tmp_path, monkeypatch):
    """Holds a project of the lognormal runs. No chain may move, since a question needs no new fit."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(Chain, "advance")
    (tmp_path / "study.stochsense").write_bytes(saved)
    (tmp_path / "halved.toml").write_text(HALVED)
    return tmp_path


def test_a_saved_project_answers_new_questions_and_keeps_them(folder, capsys):
    asked = ["--limit", "y > 23.44", "--safe", "0.001", "--what-if", "halved.toml"]
    written = ["--json", "r.json", "--project", "study.stochsense", "--report", "r.html", "--report", "r.xlsx"]
    assert main(["analyze", "study.stochsense", *asked, *written]) == 0
    assert "The chance that y > 23.44 falls from" in capsys.readouterr().out
    kept = stochsense.load("study.stochsense").analysis.result
    assert json.loads(kept.model_dump_json()) == json.loads((folder / "r.json").read_text())
    output = kept.outputs[0]
    found, (limit,), (scenario,) = output.statistics, output.limits, output.scenarios
    assert covers(found.mean, 2.117) and covers(found.p50, 1) and covers(found.p95, 7.5)
    assert covers(limit.chance, 0.005) and covers(scenario.limits[0].chance, 0.000135)
    assert [each.verdict for each in limit.inputs][:2] == ["influential"] * 2
    inside = np.random.default_rng(1).standard_normal((2, 200_000))
    inside = inside[:, ([limit.safe.ranges.get(name, (0, 9))[1] for name in "ab"] > inside.T).all(axis=1)]
    assert ndtr((inside[0] + 0.5 * inside[1] - np.log(23.44)) / 0.5).mean() < 0.001
    assert all(text in (folder / "r.html").read_text("utf-8") for text in ("The chance stays under", "What if: halved"))
    settings = stochsense.load("study.stochsense").settings
    assert stochsense.Settings().changed(tomllib.loads(settings_text(settings))) == settings
    assert (
        pytest.approx(limit.chance.estimate, rel=1e-14)
        in pd.read_excel("r.xlsx", "Answers", engine="openpyxl")["Estimate"].tolist()
    )


def test_other_measures_need_no_new_fit_either(folder, capsys):
    assert main(["analyze", "study.stochsense", "--measure", "shapley", "--interactions", "--json", "-"]) == 0
    output = json.loads(capsys.readouterr().out)["outputs"][0]
    shares = [each["measures"]["shapley"]["estimate"] for each in output["inputs"]]
    assert sum(shares) + output["noise_share"]["estimate"] == pytest.approx(1)
    assert output["sets"][0]["sobol"]["estimate"] == pytest.approx(0.14, abs=0.07)


def test_predict_writes_the_law_at_each_row(folder, capsys):
    (folder / "points.csv").write_text("case,C,b,a\nusual,0,0,0\nfar,0,0,6\n")
    assert main(["predict", "study.stochsense", "points.csv", "--limit", "y > 2", "--out", "out.csv"]) == 0
    found = pd.read_csv("out.csv").set_index("case")
    truth = [np.exp(0.125), 0.604, 0.439, 1, 2.276]
    assert found.loc["usual", ["y_mean", "y_sd", "y_p05", "y_p50", "y_p95"]].tolist() == pytest.approx(truth, rel=0.15)
    assert found.loc["usual", "chance(y > 2)"] == pytest.approx(0.083, abs=0.03)
    assert found["outside"].tolist() == [0, 1] and "1 point beyond the runs" in capsys.readouterr().err


def test_a_batch_for_a_limit_is_sized_and_lies_near_it(folder, capsys):
    assert main(["propose", "study.stochsense", "--for", "limit", "--limit", "y > 23.44", "--out", "b.csv"]) == 0
    batch = pd.read_csv("b.csv")
    assert f"About {len(batch):,} more runs, aimed at the limit" in capsys.readouterr().out
    assert np.median(batch["a"] + 0.5 * batch["b"]) == pytest.approx(2.5, abs=0.5)
    assert main(["propose", "study.stochsense", "--limit", "y > 1", "--precision", "0.5", "--out", "none.csv"]) == 0
    assert "already give" in capsys.readouterr().out and not (folder / "none.csv").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyze study.stochsense --safe 0.01", "need a limit"),
        ("analyze study.stochsense --limit y>1 --safe 2", "less than 1"),
        ("analyze study.stochsense --options y", "at least two options"),
        ("analyze study.stochsense --options y,q", "no column named 'q'"),
        ("analyze study.stochsense --options y,1 --cost z=1", "cost for 'z'"),
        ("analyze study.stochsense --what-if halved.toml --model direct", "need a model"),
        ("analyze study.stochsense --what-if halved.toml --json halved.toml", "already read"),
        ("predict study.stochsense few.csv --out out.csv", "lack the input 'c'"),
        ("predict study.stochsense gap.csv --out out.csv", "In row 2 of the points, 'b' must be a number"),
        ("predict study.stochsense gap.csv --out gap.csv", "already read"),
        ("propose study.stochsense --for limit --out out.csv", "no limit to aim at"),
    ],
)
def test_bad_questions_are_refused_with_their_cause(folder, capsys, command, message):
    (folder / "few.csv").write_text("a,b\n0,0\n1,1\n")
    (folder / "gap.csv").write_text("a,b,c\n0,0,0\n1,,1\n2,2,2\n")
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("model", ["adaptive", "direct"])
def test_the_command_chooses_among_options(tmp_path, monkeypatch, capsys, model):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"a": A, "b": B, "A": A + NOISE, "B": B + OTHER, "C": 0.2}).to_csv("runs.csv", index=False)
    write_declared(declared("ab"), tmp_path / "laws.toml")
    options = ["--options", "A,B,C", "--distributions", "laws.toml", "--model", model, "--json", "-"]
    assert main(["analyze", "runs.csv", *options]) == 0
    decision = json.loads(capsys.readouterr().out)["decision"]
    assert decision["best"] == "C" and [each["name"] for each in decision["inputs"]] == ["a", "b"]
    assert all(each["evppi"]["low"] < 0.307 < each["evppi"]["high"] < 0.5 for each in decision["inputs"])


def test_options_that_share_their_noise_are_told_apart():
    runs = {"a": A, "b": B, "old": 20 * (B + NOISE), "new": 20 * (B + NOISE) + A + 0.1 * OTHER}
    settings = {"model": "adaptive", "sampling": BRIEF, "distributions": declared("ab")}
    found = stochsense.analyze(
        runs, inputs=["a", "b"], questions={"options": ["old", "new"]}, **settings
    ).result.decision
    assert [each.evppi.estimate for each in found.inputs] == pytest.approx([0.399, 0], abs=0.02)


def test_the_runs_alone_give_statistics_and_a_limit():
    output = stochsense.analyze(
        LOGNORMAL, "y", model="direct", questions={"limits": ["y > 3", "y > 999"]}
    ).result.outputs[0]
    assert output.statistics.mean.estimate == pytest.approx(LOGNORMAL["y"].mean())
    assert covers(output.statistics.p50, 1) and covers(output.statistics.p95, 7.5)
    usual, unseen = output.limits
    assert usual.chance.estimate == np.mean(LOGNORMAL["y"] > 3) and covers(usual.chance, ndtr(-np.log(3) / 1.5**0.5))
    assert usual.inputs[0].verdict == "influential" != usual.inputs[2].verdict
    assert (unseen.chance.low, unseen.chance.high) == pytest.approx((0, 0.005), abs=2e-4) and not unseen.inputs


def test_a_count_can_pass_the_largest_that_was_seen():
    counts = np.random.default_rng(3).poisson(np.exp(1 + 0.3 * A))
    limits = {"limits": [f"n > {counts.max()}", "n < 0"]}
    analysis = stochsense.analyze({"a": A, "n": counts}, "n", model="adaptive", sampling=BRIEF, questions=limits)
    (beyond, impossible), statistics = analysis.result.outputs[0].limits, analysis.result.outputs[0].statistics
    assert covers(
        beyond.chance, np.mean(np.random.default_rng(4).poisson(np.exp(1 + 0.3 * np.tile(A, 2000))) > counts.max())
    )
    assert beyond.chance.low > 0 == impossible.chance.estimate and statistics.p50.estimate in (2, 3)


@pytest.mark.parametrize("model", ["gp", "thesis"])
def test_every_model_answers(model):
    runs = {"a": A[:150], "b": B[:150], "y": (A + 0.5 * NOISE)[:150]}
    analysis = stochsense.analyze(runs, "y", model=model, sampling=BRIEF, distributions=declared("ab"))
    output = stochsense.ask(analysis, limits="y > 1.433").result.outputs[0]
    assert output.limits[0].chance.estimate == pytest.approx(0.1, abs=0.03)
    assert output.inputs[0].measures["sobol_total"].estimate == pytest.approx(0.8, abs=0.15)


def test_the_runs_that_verdicts_need_grow_as_an_effect_nears_the_threshold():
    def need(slope):
        runs = {"a": A[:200], "b": B[:200], "y": (A + slope * B + NOISE)[:200]}
        return stochsense.need_for_verdicts(stochsense.analyze(runs, "y", model="adaptive", sampling=BRIEF)).runs

    assert need(1) == 0 and 50 <= need(0.2) <= 5000
