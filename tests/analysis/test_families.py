"""Many related outputs: one is fitted in full, and the others briefly after it."""

import numpy as np
import pytest

import stochsense
from engine.analysis import FirstLook, analysing
from engine.fitting.families import families
from engine.jobs import finish
from engine.per_output import Finished
from engine.runs.reading import table_from
from engine.runs.selection import Selection, select
from stochsense.distributions import Declared, Uniform

X = dict(zip("abcd", np.random.default_rng(0).uniform(-1, 1, (4, 150)), strict=True))
LAWS = Declared(marginals=dict.fromkeys(X, Uniform(low=-1, high=1)))
ANGLES, NOISE = np.linspace(0.3, 1.1, 13), 0.2
KEYS = "estimate", "low", "high"
QUICK = {"effort": 0.3, "most_rounds": 1}


def turning(angles=ANGLES, noise=NOISE):
    """The effect passes from a to b."""
    errors = noise * np.random.default_rng(1).standard_normal((len(angles), 150))
    return {f"y{n}": np.cos(t) * X["a"] + np.sin(t) * X["b"] + errors[n] for n, t in enumerate(angles)}


def analyze(outputs, **options):
    return stochsense.analyze(X | outputs, list(outputs), list(X), distributions=LAWS, sampling=QUICK, **options)


def grouped(outputs):
    samples = select(table_from(X | outputs, list(outputs)), Selection(outputs=list(outputs), inputs=list(X)))
    return families(samples)


@pytest.fixture(scope="module")
def seen():
    return []


@pytest.fixture(scope="module")
def series(seen):
    return analyze(turning(), progress=seen.append)


def test_a_few_outputs_are_each_fitted_in_full():
    assert list(map(len, grouped(turning(ANGLES[:12])))) == [1] * 12


@pytest.mark.parametrize("noise", [0, 0.8])
def test_families_go_by_what_the_inputs_do(noise):
    others = {f"z{n}": X["c"] ** 2 + 0.01 * n * X["d"] for n in range(3)}
    first, second = grouped(turning(ANGLES / 2, noise) | others)
    assert {member.sample.output.name for member in second} == others.keys()
    assert first[0].guide is None and all(member.guide < place for place, member in enumerate(first[1:], 1))


def test_brief_fits_are_right_and_say_what_they_are(series):
    brief = [output for output in series.result.outputs if output.diagnosed("brief_fit")]
    assert {output.name for output in brief} == {name for name, fit in series.fits.items() if fit.is_brief}
    assert len(brief) >= 11
    truth = np.array([np.cos(ANGLES) ** 2, np.sin(ANGLES) ** 2]).T / (1 + 3 * NOISE**2)
    found = [[each.measures["first_order"] for each in output.inputs[:2]] for output in series.result.outputs]
    estimate, low, high = (np.array([[getattr(e, key) for e in row] for row in found]) for key in KEYS)
    assert abs(estimate - truth).max() < 0.08 and np.mean((low <= truth) & (truth <= high)) > 0.8
    assert all(each.verdict != "influential" for output in brief for each in output.inputs[2:])


def test_a_first_look_comes_before_the_chains_and_each_output_as_it_ends(series, seen):
    assert isinstance(seen[1], FirstLook) and seen[1].stage.startswith("y0: at a first look, a")
    finished = [each for each in seen if isinstance(each, Finished)]
    assert {each.output.name: each.output for each in finished} == {each.name: each for each in series.result.outputs}
    assert [each.fraction for each in finished] == pytest.approx(np.arange(1, 14) / 13)


def test_a_step_with_structure_of_its_own_is_not_missed():
    outputs = turning()
    outputs["y12"] = outputs["y12"] + 0.7 * np.sign(X["c"] * X["d"])
    analysis = analyze(outputs)
    assert [each.verdict for each in analysis.result.outputs[12].inputs] == ["influential"] * 4


def test_brief_fits_are_stored_measured_again_and_questioned(series, tmp_path):
    stochsense.save(series, path := tmp_path / "series.stochsense")
    loaded = stochsense.load(path).analysis
    assert loaded.result == series.result and path.stat().st_size < 3e6
    assert finish(analysing(loaded.study, loaded, longer=False)).result == series.result
    name = next(name for name, fit in loaded.fits.items() if fit.is_brief)
    asked = (stochsense.ask(each, limits=f"{name} > 0").result for each in (series, loaded))
    chance, again = (next(o for o in each.outputs if o.name == name).limits[0].chance for each in asked)
    assert chance == again and chance.estimate == pytest.approx(0.5, abs=0.05)


def test_continuing_fits_them_in_full(series):
    job = analysing(series.study, series)
    brief = next(each for each in job if isinstance(each, Finished) and series.fits[each.output.name].is_brief)
    job.close()
    assert not brief.fit.is_brief and not brief.output.diagnosed("brief_fit", "chains_started_anew")


def test_a_cluster_gives_the_same_numbers():
    distributed = pytest.importorskip("distributed")
    outputs = turning(ANGLES[:2])
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        seen = []
        spread = analyze(outputs, cluster=cluster.scheduler_address, progress=seen.append)
    assert not any("sampling" in each.stage for each in seen)
    assert spread.result == analyze(outputs).result
