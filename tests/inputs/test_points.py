import numpy as np
import pytest

from engine.inputs import points


@pytest.mark.parametrize("make", [points.sobol_points, points.lattice_points, points.latin_points])
def test_every_input_is_evenly_covered(make):
    u = make(1024, 502, np.random.default_rng(0))
    assert u.shape == (1024, 502)
    assert 0 < u.min() < u.max() < 1
    assert (np.sort((u * 64).astype(int), axis=0) == np.repeat(np.arange(64), 16)[:, None]).all()
    assert (u != make(1024, 502, np.random.default_rng(1))).any()


@pytest.mark.parametrize("make", [points.sobol_points, points.lattice_points])
def test_pairs_of_inputs_are_covered_far_better_than_at_random(make):
    u = make(8192, 12, np.random.default_rng(0))
    errors = np.corrcoef((u < 0.3).T)[np.triu_indices(12, 1)]
    assert np.sqrt(np.mean(errors**2)) < 0.2 / np.sqrt(8192)


def test_each_lattice_component_is_the_best_of_a_plain_search():
    count, steps = 256, np.arange(256)

    def error(generator):
        t = np.outer(generator, steps) % count / count
        return np.prod(1 + points._WEIGHT * (t * t - t + 1 / 6), axis=0).mean()

    found = points._generator(count, 4)
    for j in range(1, 4):
        assert error(found[: j + 1]) == pytest.approx(
            min(error([*found[:j], z]) for z in range(1, count, 2)), abs=1e-10
        )
