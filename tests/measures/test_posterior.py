"""The integration of a draw, on laws whose measures are known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

from engine.fitting.fit import stack
from engine.inputs.declared import Correlation, Declared
from engine.inputs.distribution import declared_distribution
from engine.inputs.families import Normal, Uniform
from engine.inputs.tabulated import Categorical
from engine.measures.catalogue import MEASURES
from engine.measures.dependence import hsic
from engine.measures.posterior.correction import Check, by_kind, chosen_for_checks
from engine.measures.posterior.integration import Integrator, sampled_information
from engine.measures.posterior.kernels.cells import pooled_cells
from engine.measures.posterior.resolution import DOMINANT
from engine.measures.request import Conditional, Request
from engine.models.law import Law, LinearWarp, Mixture
from tests import truths

ACCURACY = 0.003
STANDARD = Normal(mean=0, sd=1)


class Known(Law):
    def __init__(self, uses, components):
        self.uses, self._components, self.warp = np.array(uses, bool), components, LinearWarp(0.0, 1.0)

    def mixture(self, x):
        parts = zip(*self._components(x.T), strict=True)
        return Mixture(*(np.array([value + np.zeros(len(x)) for value in part]) for part in parts))


def inputs(*marginals, **more):
    return declared_distribution(Declared(marginals={f"x{j}": law for j, law in enumerate(marginals)}, **more))


def measured(law, distribution, sets=()):
    integrator = Integrator(distribution, list(MEASURES.values()), np.arange(len(law.uses)), 0, sets=sets)
    integrator = replace(integrator, dominant=np.flatnonzero(integrator.coarse(law, [0])["mi"] > DOMINANT))
    coarse = integrator.coarse(law, [0])
    fine = [integrator.fine(law, [number], coarse)[0] for number in range(8)]
    checks = [Check(0, coarse, each) for each in fine]
    draws = integrator.corrected(stack([[coarse] * 2000]), np.zeros((1, 2000), int), checks)
    return {key: values[0].mean(axis=0) for key, values in draws.items()} | {"draws": draws}


def test_each_kind_of_draw_is_corrected_by_its_own_checks():
    kinds = (np.arange(100) % 10 == 3).astype(int)
    chosen = chosen_for_checks(kinds, 8)
    assert np.bincount(kinds[chosen]).tolist() == [7, 2]
    checks = [Check(kind, {"mi": 1.0}, {"mi": [0.5, 2.0][kind]}) for kind in kinds[chosen]]
    found = by_kind(lambda key, draws, _, fine: draws * fine[key].mean(), {"mi": np.ones(100)}, kinds, checks)
    assert found["mi"] == pytest.approx(np.where(kinds, 2, 0.5))


def test_cells_match_their_numpy_twin():
    rng = np.random.default_rng(0)
    weights, means, scales = (
        rng.dirichlet([1, 1, 1], 14).T.copy(),
        rng.normal(size=(3, 14)),
        rng.uniform(0.01, 2, (3, 14)),
    )
    edges = np.sort(rng.normal(size=37))
    below = (weights[..., None] * ndtr((edges - means[..., None]) / scales[..., None])).sum(axis=0)
    expected = np.diff(below, prepend=0, append=1)[2:].reshape(3, 4, -1).mean(axis=1)
    assert pooled_cells(weights, means, scales, edges, 2, 3, 4) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("noise", [10, 1, 0.3, 0.05])
def test_a_gaussian_pair(noise):
    found = measured(Known([1], lambda x: [(1, x[0], noise)]), inputs(STANDARD))
    mi, entropy = 0.5 * np.log1p(noise**-2), 0.5 * np.log(2 * np.pi * np.e * (1 + noise**2))
    assert found["mi"] == pytest.approx([mi], abs=ACCURACY, rel=0.01 * (mi > 2))
    assert found["entropy"] == pytest.approx(entropy, abs=ACCURACY)
    assert found["first_order"] == pytest.approx([1 / (1 + noise**2)], abs=ACCURACY)
    assert found["noise_share"] == pytest.approx(noise**2 / (1 + noise**2), abs=ACCURACY)
    assert found["value_of_information"] == pytest.approx([1 / np.sqrt(2 * np.pi)], abs=ACCURACY)


@pytest.mark.parametrize("sizes", [(1, 0.1, 0.02), (1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.1, 0.03)])
def test_a_sum_with_no_noise(sizes):
    law = Known([1] * len(sizes), lambda x: [(1, np.dot(sizes, x), 1e-3)])
    found, shares = measured(law, inputs(*[STANDARD] * len(sizes))), np.square(sizes) / np.dot(sizes, sizes)
    assert found["mi"] == pytest.approx(-0.5 * np.log1p(-shares), abs=ACCURACY, rel=0.005)
    assert found["noise_share"] == pytest.approx(0, abs=1e-3)


def test_a_gaussian_sum_with_its_groups_and_total_effects():
    known = truths.GAUSSIAN_SUM
    request = Request(groups={"both": ("x0", "x1")}, conditionals=[Conditional(inputs=["x0"], given=["x1"])])
    law = Known([1, 1, 0], lambda x: [(1, x[0] + x[1], 1)])
    found = measured(law, inputs(*[STANDARD] * 3), request.sets(["x0", "x1", "x2"]))
    assert found["mi"] == pytest.approx([known["MI_first_order"]] * 2 + [0], abs=ACCURACY)
    assert found["total_mi"] == pytest.approx([known["total_effect"]] * 2 + [0], abs=ACCURACY)
    assert found["joint"] - found["given"] == pytest.approx([known["MI_pair"], known["total_effect"]], abs=ACCURACY)
    assert found["mi"][2] == found["overall_mi"][2] == 0


@pytest.mark.parametrize(("size", "noise"), [(0.04, 0.04), (0.01, 1e-3), (0.3, 1), (1, 0.1)])
def test_the_overall_effect_reads_the_output_to_a_quarter_of_its_spread(size, noise):
    law = Known([1, 1, 1], lambda x: [(1, x[0] + x[1] + size * x[2], noise)])
    found = measured(law, inputs(*[STANDARD] * 3))["overall_mi"][2]
    assert found == pytest.approx(0.5 * np.log1p(size**2 / (noise**2 + (2 + size**2 + noise**2) / 16)), rel=0.06)


def test_a_narrow_peak_between_the_usual_nodes_is_measured():
    law = Known([1, 1], lambda x: [(1, x[0] + 4 * (abs(x[1] - 0.5) < 0.01), 0.1)])
    peak = 16 * 0.02 * 0.98
    found = measured(law, inputs(*[Uniform(low=0, high=1)] * 2))["first_order"][1]
    assert found == pytest.approx(peak / (peak + 1 / 12 + 0.01), abs=0.02)


def test_what_the_cells_miss_is_in_the_interval():
    """The output's density has steps, which cells blur."""
    found = measured(Known([1, 1], lambda x: [(1, 2 * x[0] + x[1], 1e-3)]), inputs(*[Uniform(low=0, high=1)] * 2))
    low, high = np.quantile(found["draws"]["mi"][0, :, 1], [0.025, 0.975])
    assert 0.2 < low < found["mi"][1] < 0.25 < high < 0.28


def test_an_unused_input_carries_the_information_of_its_partner():
    pair = Correlation(first="x0", second="x1", value=0.6)
    found = measured(Known([1, 0], lambda x: [(1, x[0], 1)]), inputs(STANDARD, STANDARD, correlations=[pair]))
    assert found["mi"] == pytest.approx(-0.5 * np.log1p(-np.array([1, 0.36]) / 2), abs=ACCURACY)
    assert found["total_mi"] == pytest.approx([0.5 * np.log1p(0.64), 0], abs=ACCURACY)


def test_a_law_that_uses_none_of_its_dependent_inputs():
    pair = Correlation(first="x0", second="x1", value=0.6)
    found = measured(Known([0, 0], lambda x: [(1, 0, 1)]), inputs(STANDARD, STANDARD, correlations=[pair]))
    assert not found["mi"].any()


def test_the_noise_share_sees_the_whole_of_every_inputs_range():
    law = Known([1, 1], lambda x: [(1, x[0] + x[1], 0.05)])
    found = measured(law, inputs(*[Uniform(low=0, high=1)] * 2))
    assert found["noise_share"] == pytest.approx(0.0025 / (0.0025 + 1 / 6), rel=0.05)


def test_a_category_that_separates_the_output():
    found = measured(Known([1], lambda x: [(1, 100 * x[0], 1)]), inputs(Categorical(names=("a", "b", "c"))))
    assert (found["mi"], found["delta"]) == pytest.approx((np.log(3), 2 / 3), abs=ACCURACY)


def thesis_mixture(x):
    first = np.exp(-30 * x[0] ** 6)
    return [(first, 2 * x[0], np.sqrt(0.005)), (1 - first, x[0] ** 4, 0.2)]


def test_the_thesis_mixture_by_integration_and_by_sampling():
    known = truths.mixture()
    law, distribution = Known([1], thesis_mixture), inputs(Uniform(low=0, high=1))
    found = measured(law, distribution)
    assert [found["mi"][0], found["entropy"], found["first_order"][0]] == pytest.approx(
        [known["MI"], known["H_Y"], known["first_order"]], abs=ACCURACY
    )
    rng = np.random.default_rng(0)
    assert np.mean([sampled_information(law, distribution, rng) for _ in range(20)]) == pytest.approx(
        known["MI"], abs=0.04
    )
    x = rng.random((6000, 1))
    assert found["hsic"][0] == pytest.approx(hsic(x, law.sample(x, rng)), rel=0.08)


def test_ishigami_approaches_its_population_values():
    """Its densities have poles, which finite cells blur, so MI and Hellinger are allowed more."""
    law = Known([1, 1, 1, 0], lambda x: [(1, np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2, 0.002)])
    found = measured(law, inputs(*[Uniform(low=-np.pi, high=np.pi)] * 4))
    names = {
        "ks": "kolmogorov_smirnov",
        "gini": "gamma",
        "gini_invariant": "gamma_star",
        "dcor": "distance_correlation",
    }
    names |= {key: key for key in ("first_order", "delta", "kuiper", "hellinger")} | {"mi": "MI", "entropy": "H_Y"}
    for key, name in names.items():
        expected = truths.ISHIGAMI[name]
        assert found[key] == pytest.approx(expected, abs=0.03 if key in ("mi", "hellinger") else 0.007), key
