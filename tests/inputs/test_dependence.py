import numpy as np
import pytest
from scipy import stats

from engine.inputs.copula import Copula
from engine.inputs.declared import Correlation, Declared
from engine.inputs.distribution import declared_distribution, input_distribution
from engine.inputs.families import Normal
from engine.inputs.law import scores_of
from engine.inputs.observed import Observed
from engine.inputs.points import sobol_points
from engine.inputs.tabulated import Discrete
from tests.designs.layouts import nested
from tests.inputs.samples import recognised, sample_of
from tests.traps.random_studies import DESIGNS

CHAIN = np.array([[1, 0.6, 0, 0], [0.6, 1, -0.45, 0], [0, -0.45, 1, 0], [0, 0, 0, 1]])
STANDARD = Normal(mean=0, sd=1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def chain(first=STANDARD):
    pairs = (Correlation(first="a", second="b", value=0.6), Correlation(first="b", second="c", value=-0.45))
    return declared_distribution(Declared(marginals={"a": first} | dict.fromkeys("bcd", STANDARD), correlations=pairs))


def test_a_copula_sample_has_the_declared_correlations(rng):
    u = sobol_points(4096, 4, rng)
    x, levels = chain().sample(u)
    assert chain().blocks == ((0, 1, 2),)
    assert np.cov(x.T) == pytest.approx(CHAIN, abs=0.01)
    assert levels == pytest.approx(stats.norm.cdf(x))
    assert chain().sample(u, scores_of(u))[0] == pytest.approx(x)


@pytest.mark.parametrize("fixed", [[], [1], [3], [0, 2], [0, 1, 3]])
def test_given_is_the_conditional_normal_law(rng, fixed):
    x, free = rng.standard_normal((3, 4)), [j for j in range(4) if j not in fixed]
    slopes = CHAIN[np.ix_(free, fixed)] @ np.linalg.inv(CHAIN[np.ix_(fixed, fixed)])
    covariance = CHAIN[np.ix_(free, free)] - slopes @ CHAIN[np.ix_(fixed, free)]
    for u in (sobol_points(2048, 4, rng), np.array([sobol_points(2048, 4, rng) for _ in x])):
        for row, points in zip(x, chain().given(fixed, x, u), strict=True):
            assert (points[:, fixed] == row[fixed]).all()
            assert points[:, free].mean(0) == pytest.approx(slopes @ row[fixed], abs=0.01)
            assert np.cov(points[:, free].T) == pytest.approx(covariance.squeeze(), abs=0.02)


def test_given_a_discrete_input_its_partner_follows_the_whole_interval(rng):
    partner = chain(Discrete(values=(0, 1))).given([0], np.ones((1, 4)), sobol_points(4096, 4, rng))[0, :, 1]
    assert (partner.mean(), partner.var()) == pytest.approx((0.6 * np.sqrt(2 / np.pi), 1 - 0.72 / np.pi), abs=0.01)


@pytest.mark.parametrize("points", [30, 200])
def test_independent_inputs_are_rarely_joined(rng, points):
    def design():
        rare = [rng.choice(5, points, p=[0.9, 0.04, 0.03, 0.02, 0.01]) for _ in range(4)]
        return np.column_stack([*rare, rng.random((points, 8))])

    assert sum(bool(recognised(design(), [0, 1]).blocks) for _ in range(60)) <= 3


def test_the_sparse_estimate_beats_the_sample_correlations_and_covers(rng):
    ours, plain, hits = [], [], []
    for _ in range(40):
        x = rng.multivariate_normal(np.zeros(4), CHAIN, 150)
        draws = np.tile(np.eye(4), (60, 1, 1))
        for copula in recognised(x).couplings:
            for matrix in draws:
                matrix[np.ix_(copula.members, copula.members)] = copula.vary(rng).correlation
        ours.append(draws.mean(0) - CHAIN)
        plain.append(np.corrcoef(x.T) - CHAIN)
        hits += list((abs(ours[-1]) < 2 * draws.std(0))[[0, 1], [1, 2]])
    assert np.mean(np.square(ours)) < 0.6 * np.mean(np.square(plain))
    assert np.mean(hits) > 0.87


def test_a_close_linear_tie_survives_thinning(rng):
    x = rng.standard_normal((300, 3))
    x[:, 2] = x[:, 0] + x[:, 1] + 0.4 * x[:, 2]
    found = recognised(x)
    assert isinstance(found.couplings[0], Copula)
    gaps = [(found.vary(rng).sample(rng.random((500, 3)))[0] @ [1, 1, -1]).std() for _ in range(30)]
    assert np.mean(gaps) == pytest.approx(0.4, rel=0.2)


def test_more_inputs_than_points_still_gives_a_distribution(rng):
    found = recognised(rng.standard_normal((30, 50)) + 2 * rng.standard_normal((30, 1))).vary(rng)
    assert np.corrcoef(found.sample(rng.random((2000, 50)))[0].T).mean() == pytest.approx(0.8, abs=0.15)


@pytest.mark.parametrize(
    "relation", [lambda a, b: a, lambda a, b: np.exp(3 * a), lambda a, b: a**2, lambda a, b: 1 - a - b, np.multiply]
)
def test_an_exact_function_of_the_fixed_inputs_does_not_move(rng, relation):
    a, b, other = rng.uniform(-1, 1, (3, 400))
    found = recognised(np.column_stack([a, b, relation(a, b), other])).vary(rng)
    x = found.sample(rng.random((50, 4)))[0]
    assert x[:, 2] == pytest.approx(relation(x[:, 0], x[:, 1]))
    moved = np.ptp(found.given([0, 1], x, rng.random((20, 4))), axis=1).max(0)
    assert moved[2] == 0
    assert moved[3] > 1


def test_a_constraint_keeps_the_observed_design(rng):
    x = rng.random((2000, 2))
    found = recognised(x[x.sum(1) < 1] - 5)
    assert isinstance(found.couplings[0], Observed)
    points, levels = found.vary(rng).sample(sobol_points(4096, 2, rng))
    assert points.sum(1).max() < -9
    for j in range(2):
        assert stats.kstest(levels[:, j], "uniform").statistic < 0.02
        assert stats.spearmanr(points[:, j], levels[:, j])[0] > 0.99
    second = found.given([0], points[:300], rng.random((300, 16, 2)))[..., 1]
    assert stats.kstest(((second + 5) / (-4 - points[:300, :1])).ravel(), "uniform").statistic < 0.06


@pytest.mark.parametrize("members", [4, 3], ids=["that fill the whole", "that leave a rest"])
def test_shares_get_their_dirichlet_law(rng, members):
    found = recognised(100 * rng.dirichlet([1, 2, 3, 4], 1000)[:, :members])
    shares = found.couplings[0]
    assert (shares.whole, *shares.sizes) == pytest.approx([100, 1, 2, 3, 4], rel=0.1)
    drawn = found.vary(rng)
    x = drawn.sample(sobol_points(2048, members, rng))[0]
    assert x.sum(1).max() == pytest.approx(100, abs=1e-6 if members == 4 else 5)
    assert all(stats.kstest(x[:, j], law.cdf).statistic < 0.02 for j, law in enumerate(drawn.marginals))
    second = drawn.given([0], x[:1], sobol_points(2048, members, rng))[0, :, 1] / (100 - x[0, 0])
    assert stats.kstest(second, stats.beta(2, 7).cdf).statistic < 0.05


@pytest.mark.parametrize("parts", [4, 12])
def test_shares_of_another_law_stay_as_observed(rng, parts):
    """Twelve shares leave every pair nearly uncorrelated."""
    x = rng.random((300, parts))
    found = recognised(np.column_stack([(x / x.sum(1, keepdims=True)).round(3), rng.random(300)]))
    assert found.sampled == set(range(parts))


@pytest.mark.parametrize("design", ["saltelli", "morris", "crossed", "nested", "sampler"])
def test_copied_values_are_no_evidence_of_dependence(rng, design):
    """Even where a further column leaves a design that has no name."""
    tables = (np.column_stack([x, rng.random(len(x))]) for x in (DESIGNS[design](rng, 6) for _ in range(15)))
    assert sum(bool(recognised(x).blocks) for x in tables) <= 1


def test_dependence_within_an_outer_loop_is_still_found(rng):
    outer = rng.multivariate_normal(np.zeros(4), CHAIN, 100)[:, :2]
    copula = recognised(nested(rng, outer, 10, 1)).couplings[0]
    assert (copula.members, copula.evidence.points) == ((0, 1), 100)


def test_dependent_categories_keep_their_combinations(rng):
    pairs = np.array([[0, 1], [1, 0], [1, 2], [2, 1]])[rng.integers(0, 4, 200)]
    found = recognised(np.column_stack([pairs, rng.random(200)]), [0, 1])
    assert found.blocks == ((0, 1),)
    second = found.given([0], np.array([[0, 1, 0.5], [1, 0, 0.5]]), rng.random((50, 3)))[..., 1]
    assert [set(row) for row in second] == [{1}, {0, 2}]


def test_what_was_recognised_can_be_fixed(rng):
    a = rng.uniform(-1, 1, 300)
    x = np.column_stack([np.exp(rng.multivariate_normal(np.zeros(4), CHAIN, 300)), a, a**2, rng.integers(0, 3, 300)])
    found, u = recognised(x, [6]), rng.random((100, 7))
    fixed = input_distribution(sample_of(x, [6]), found.to_declared())
    assert fixed.blocks == found.blocks
    assert fixed.warnings == ()
    assert fixed.sample(u)[0] == pytest.approx(found.sample(u)[0])
    assert fixed.vary(rng).sample(u)[0][:, :4] == pytest.approx(found.sample(u)[0][:, :4])


def test_a_wide_observed_block_still_lets_an_input_move(rng):
    x = rng.random((40, 60))
    found = recognised(x, observed=(tuple(f"x{j + 1}" for j in range(60)),))
    assert found.given(range(1, 60), x, rng.random((30, 60)))[..., 0].std(1).mean() > 0.15
