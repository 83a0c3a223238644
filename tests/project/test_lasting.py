"""What a project stores outlives the sampler that made it."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import stochsense
from engine.analysis import analysing
from engine.exploring.clustering import clustering
from engine.exploring.fitted import fitted
from engine.exploring.predictive import Predictor
from engine.exploring.response import response
from engine.jobs import finish
from engine.models.adaptive import law, sampler
from engine.models.adaptive.kernels.layout import TERM
from engine.models.expansion import warps
from guiapp.project import Project, archive, load, save
from guiapp.report import write_report
from tests.project.test_round_trip import reopened
from tests.report.studies import ODD_NAMES, ODD_OUTPUT

WARPS = Path(__file__).with_name("format-1-warps.stochsense")
POINTS = np.array([[1.0, 1.0, 0], [12.0, 1.5, 1], [400.0, 2.2, 2]])


def more_terms(monkeypatch):
    monkeypatch.setattr("engine.models.adaptive.sweeper.MOST_TERMS", 200)


def other_warps(monkeypatch):
    monkeypatch.setattr(warps, "_STEPS", 31)
    monkeypatch.setattr(sampler, "families", lambda *given: reversed(list(warps.families(*given))))


def other_basis(monkeypatch):
    monkeypatch.setattr("engine.models.expansion.basis.DEGREES", 9)


def assert_predicts_as_the_release_did(project):
    """The release that wrote the project gave the numbers in the JSON file beside it."""
    for known in json.loads(WARPS.with_suffix(".json").read_text()):
        model = fitted(project.entries[known["entry"]].analysis, known["output"])
        clusters = clustering(model, 1)
        found = {
            "chances": np.mean([each.cdf(POINTS, np.array(known["at"])) for each in model.laws], axis=0).ravel(),
            "density": Predictor(model).at(POINTS[1]).density.median[::40],
            "response": finish(response(model, "load")).mean.median[::8],
            "clusters": np.bincount(clusters.clusters),
            "knots": clusters.knots.ravel(),
        }
        for name, values in found.items():
            assert values == pytest.approx(known[name], rel=1e-5, abs=1e-9), (known["output"], name)


@pytest.mark.parametrize("change", [lambda patch: None, more_terms, other_warps])
def test_a_format_1_file_predicts_as_it_did(change, monkeypatch):
    change(monkeypatch)
    assert_predicts_as_the_release_did(load(WARPS))


def test_once_saved_again_it_needs_nothing_of_the_sampler(monkeypatch, tmp_path):
    save(load(WARPS), tmp_path / "again.stochsense")
    for change in more_terms, other_warps, other_basis:
        change(monkeypatch)
    monkeypatch.setattr(sampler, "AdaptiveSampler", None)
    project = load(tmp_path / "again.stochsense")
    assert_predicts_as_the_release_did(project)
    write_report(project.entries[0].analysis, tmp_path / "report.xlsx")


def test_a_format_1_result_keeps_every_field():
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        return len(new) == len(old) and all(map(holds, new, old, strict=False)) if isinstance(old, list) else new == old

    with zipfile.ZipFile(WARPS) as file:
        stored = [entry["result"] for entry in json.loads(file.read("project.json"))["entries"]]
    results = [entry.analysis.result for entry in load(WARPS).entries]
    assert holds([result.model_dump(mode="json") for result in results], stored)
    assert [each.reason for each in results[2].outputs[0].inputs if each.note] == ["interaction"]
    assert len(results[0].outputs[0].diagnosed("input_law")) == 3


@pytest.mark.parametrize("change", [more_terms, other_warps, other_basis])
def test_continuing_under_another_sampler_starts_new_chains_and_says_so(change, monkeypatch, tmp_path):
    study = load(Path(__file__).with_name(f"format-{archive.FORMAT}.stochsense")).analysis.study
    save(Project().with_analysis(finish(analysing(study))), path := tmp_path / "now.stochsense")
    analysis = load(path).analysis
    assert not finish(analysing(analysis.study, analysis)).result.outputs[0].diagnosed("chains_started_anew")
    change(monkeypatch)
    longer = finish(analysing(analysis.study, load(path).analysis))
    assert longer.result.outputs[0].diagnosed("chains_started_anew")
    assert longer.fits[ODD_OUTPUT].rounds == analysis.fits[ODD_OUTPUT].rounds + 1


def test_terms_are_read_by_their_fields_names():
    model = fitted(load(WARPS).entries[0].analysis, "swing")
    draw = model.fit.draws[0]
    other = np.zeros(len(draw["trend"]), [("unknown", "f4"), *reversed(TERM.descr)])
    for name in TERM.names:
        other[name] = draw["trend"][name]
    read = law.reader(model.fit.dictionary)
    np.testing.assert_array_equal(read(draw | {"trend": other}).mixture(POINTS), read(draw).mixture(POINTS))


@pytest.mark.parametrize("number", range(1, archive.FORMAT + 1))
def test_a_stored_file_of_each_format_opens(number):
    project = load(Path(__file__).with_name(f"format-{number}.stochsense"))
    assert project.table.names == (*ODD_NAMES[:2], ODD_OUTPUT)
    assert [entry.analysis.result.model for entry in project.entries] == ["direct", "thesis", "adaptive"]
    assert all(entry.analysis.result.outputs[0].inputs[0].verdict == "influential" for entry in project.entries)
    for entry in project.entries[1:]:  # a stored draw must still mean the law that it meant then
        model = fitted(entry.analysis, ODD_OUTPUT)
        chain, integrator = model.fit.chains[0], model.problem.integrator(model.fit.order, model.fit.dominant)
        again = integrator.coarse(model.fit.law(chain.draws[0]), [0, 0])
        assert again["mi"] == pytest.approx(chain.measure_draws[0]["mi"], abs=0.003)


def test_a_stored_stack_keeps_its_meaning():
    """Its process has a ridge, a category and a floor. The numbers are those that it gave when it was saved."""
    model = fitted(load(Path(__file__).with_name("format-3-stacked.stochsense")).analysis, "y")
    assert model.fit.draws_of("adaptive") and all(len(draw["ridges"]) for draw in model.fit.draws_of("gp"))
    chances = np.mean([law.cdf(model.sample.x[:4], model.sample.y[:4, None] + 0.01) for law in model.laws], axis=0)
    assert chances.ravel() == pytest.approx([0.57549, 0.56509, 0.76627, 0.60128], abs=1e-4)


def test_a_format_1_fit_keeps_its_meaning_where_the_inputs_are_now_recognised_otherwise(tmp_path):
    """A Saltelli design. The numbers are those that the release which wrote the file gave."""
    analysis = load(Path(__file__).with_name("format-1-saltelli.stochsense")).entries[0].analysis
    model = fitted(analysis, "y")
    chances = np.mean([law.cdf(model.sample.x[:3], model.sample.y[:3, None] + 0.1) for law in model.laws], axis=0)
    assert chances.ravel() == pytest.approx([0.60458, 0.57132, 0.18206], abs=1e-4)
    write_report(analysis, tmp_path / "report.html")
    continued = finish(analysing(analysis.study, analysis))
    assert continued.result.outputs[0].design.kind == "saltelli"
    assert continued.result.outputs[0].inputs[2].measures["first_order"].estimate < 0.02
    assert reopened(Project().with_analysis(continued), tmp_path).entries[0].analysis.result == continued.result


def test_a_fit_from_the_first_release_answers_new_questions():
    analysis = load(Path(__file__).with_name("format-1-saltelli.stochsense")).analysis
    y = analysis.study.table["y"].values
    output = stochsense.ask(analysis, limits=f"y > {np.median(y)}").result.outputs[0]
    assert output.limits[0].chance.estimate == pytest.approx(0.5, abs=0.1)
    assert output.statistics.p50.estimate == pytest.approx(np.median(y), abs=0.3 * y.std())
