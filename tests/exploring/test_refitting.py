"""The checks that fit again."""

from dataclasses import replace

import numpy as np
import pytest

from engine import InputError, Settings, finish
from engine.exploring.fitted import sample_of
from engine.exploring.held_out import cross_validating, folds
from engine.exploring.refitting import subset
from engine.exploring.robustness import moved, reversed_verdicts, rival_priors, varying_priors, varying_runs
from tests.exploring.conftest import NOISE, QUICK
from tests.models.thesis.samples import mixture_sample
from tests.models.thesis.samples import sample_of as sample_from

GAIN = 0.5 * np.log((1.25 + NOISE**2) / NOISE**2)  # the MI of all the inputs together


def test_the_held_out_log_score_gain_is_the_joint_information(adaptive):
    checks, error = finish(cross_validating(sample_of(adaptive, "y"), adaptive.study.settings))
    assert checks.held_out == 400 and 0.02 < error < 0.08
    assert checks.log_score_gain == pytest.approx(GAIN, abs=2 * error)
    assert checks.coverage == pytest.approx(0.9, abs=0.05)


def test_the_thesis_model_predicts_its_own_example():
    settings = Settings().changed({"model": "thesis", "sampling": QUICK})
    checks, _ = finish(cross_validating(mixture_sample(100, 0), settings))
    assert 0.2 < checks.log_score_gain < 0.89 and checks.coverage > 0.83  # the true law would gain 0.89


def test_replicates_are_held_out_together():
    rng = np.random.default_rng(0)
    points = np.repeat(np.arange(30), 4)
    sample = replace(sample_from(rng.random(30)[points], rng.random(120)), points=points)
    parts = list(folds(sample, 2**40))
    assert sorted(np.concatenate([held for _, held in parts])) == list(range(120))
    assert not any(set(points[kept]) & set(points[held]) for kept, held in parts)


def test_pure_noise_gains_nothing_even_with_a_level_seen_once():
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.random(150), np.r_[2, rng.integers(2, size=149)]])
    sample = sample_from(x, rng.standard_normal(150), categories=[1])
    sample = replace(sample, inputs=(sample.inputs[0], replace(sample.inputs[1], levels=("a", "b", "c"))))
    checks, error = finish(cross_validating(sample, Settings().changed({"sampling": QUICK})))
    assert abs(checks.log_score_gain) < 3 * error < 0.3


@pytest.mark.parametrize("check", [cross_validating, varying_runs])
def test_too_few_runs_are_refused_with_the_number_needed(adaptive, check):
    with pytest.raises(InputError, match=r"needs \d+ distinct input points"):
        finish(check(subset(sample_of(adaptive, "y"), np.arange(15)), Settings()))


def test_intervals_narrow_with_more_runs(adaptive):
    variants = finish(varying_runs(sample_of(adaptive, "y"), adaptive.study.settings))
    assert [result.runs_used for _, result in variants] == [50, 100, 200]
    first, last = (result.inputs[0].measures["mi"] for result in (variants[0].result, adaptive.result.outputs[0]))
    assert 1.7 < (first.high - first.low) / (last.high - last.low) < 5  # about √8
    assert last.estimate == pytest.approx(0.5 * np.log(1.5 / 0.5), abs=0.08)


def test_a_subset_remembers_which_runs_were_proposed(adaptive):
    sample = replace(sample_of(adaptive, "y"), proposed=np.arange(400) >= 300)
    assert len(subset(sample, np.arange(250, 400)).representative.y) == 50


def test_a_clear_answer_survives_other_priors(adaptive):
    own = adaptive.result.outputs[0]
    variants = finish(varying_priors(sample_of(adaptive, "y"), adaptive.study.settings))
    assert len({result.inputs[0].measures["mi"].estimate for _, result in variants}) == len(variants) == 5
    assert not any(moved(own, result) or reversed_verdicts(own, result) for _, result in variants)


def test_a_changed_answer_is_noticed(adaptive):
    own = adaptive.result.outputs[0]
    a, b, c = own.inputs
    inert = a.model_copy(update={"measures": c.measures, "verdict": "negligible"})
    other = own.model_copy(update={"inputs": (inert, b, c)})
    assert moved(own, other) == reversed_verdicts(own, other) == ["a"]


@pytest.mark.parametrize("changes", [{"adaptive": {"trend_terms": 900, "regime_odds": 10}}, {"model": "thesis"}])
def test_rival_priors_are_distinct_and_within_their_limits(adaptive, changes):
    settings = Settings().changed(changes)
    rivals = rival_priors(sample_of(adaptive, "y"), settings).values()
    assert len({each.model_dump_json() for each in (settings, *rivals)}) == len(rivals) + 1
