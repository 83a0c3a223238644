import numpy as np
import pytest
from scipy import stats

from engine.errors import InputError
from engine.inputs.declared import Correlation, Declared, read_declared, write_declared
from engine.inputs.design import make_design
from engine.inputs.families import LogNormal, Normal, Uniform
from engine.inputs.tabulated import Categorical, Discrete
from tests.inputs.samples import recognised

UNIT = Uniform(low=0, high=1)
DECLARED = Declared(
    marginals={
        'load "a.b" [kN]': LogNormal(median=3, log_sd=0.2, maximum=5),
        "gap": Normal(mean=0, sd=2),
        "steel": Categorical(names=("mild", "hard"), probabilities=(0.75, 0.25)),
        "bolts": Discrete(values=(4, 6)),
    },
    correlations=(Correlation(first='load "a.b" [kN]', second="gap", value=-0.6),),
)


def test_a_declaration_survives_its_file_and_json(tmp_path):
    declared = DECLARED.model_copy(update={"observed": (("p", "q", "r"),)})
    write_declared(declared, tmp_path / "d.toml")
    assert read_declared(tmp_path / "d.toml") == declared
    assert Declared.model_validate_json(declared.model_dump_json()) == declared


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a", "not TOML"),
        ("family = 'normal'", "not in a table"),
        ("[a]", r"\[a\], family must be one of uniform"),
        (
            "[a]\nfamily = 'normal'\nmean = 0\nsigma = 1",
            "sd is missing; sigma is not a parameter .normal takes mean, sd",
        ),
        ("[a]\nfamily = 'normal'\nmean = 0\nsd = -1", "sd should be greater than 0"),
        ("[a]\nfamily = 'normal'\nmean = nan\nsd = 1", "mean should be a finite"),
        ("[a]\nfamily = 'uniform'\nlow = 1\nhigh = 1", "low must be less than high"),
        ("[a]\nfamily = 'uniform'\nlow = 0\nhigh = 1\nminimum = 2", "no probability is left"),
        ("[a]\nfamily = 'triangular'\nlow = 0\nhigh = 1\nmode = 2", "mode must lie"),
        ("[a]\nfamily = 'discrete'\nvalues = [1, 2]\nprobabilities = [0.5, 0.2]", "add up to 1"),
        ("[a]\ncorrelation = 0.5", "write correlation ="),
        ("[a]\ncorrelation = {b = 1.5}", "less than 1"),
        ("[a]\ncorrelation = {b = 0.5}\n[b]\ncorrelation = {a = 0.4}", "each correlation once"),
        ("[a]\ncorrelation = {b = 0.9, c = 0.9}\n[b]\ncorrelation = {c = -0.9}", "not positive definite"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, message):
    (tmp_path / "d.toml").write_text(text)
    with pytest.raises(InputError, match=rf"d\.toml.*{message}"):
        read_declared(tmp_path / "d.toml")


@pytest.mark.parametrize(
    ("marginals", "message"),
    [
        ({"x9": UNIT}, "'x9', which is not an input"),
        ({"x1": LogNormal(median=1, log_sd=1)}, "values down to"),
        ({"x1": Categorical(names=("a",))}, "holds numbers"),
        ({"x2": UNIT}, "holds category names"),
        ({"x2": Categorical(names=("a", "z"))}, "No usable run has 'z'"),
    ],
)
def test_a_declaration_must_suit_the_runs(marginals, message):
    with pytest.raises(InputError, match=message):
        recognised(np.column_stack([np.linspace(-1, 1, 60), np.arange(60) % 3]), [1], marginals=marginals)


def test_declared_categories_take_the_runs_codes():
    law = Categorical(names=("c", "a"), probabilities=(0.9, 0.1))
    found = recognised((np.arange(60) % 3)[:, None], [0], marginals={"x1": law})
    assert found.marginals[0].density([0, 1, 2]) == pytest.approx([0.1, 0, 0.9])


def test_a_declared_law_wins_stays_and_warns_beyond_the_runs():
    rng, wide = np.random.default_rng(0), Uniform(low=0, high=2)
    found = recognised(rng.random((200, 2)), marginals={"x1": wide, "x2": UNIT})
    assert found.vary(rng).marginals == (wide, UNIT)
    assert len(found.warnings) == 1
    assert "x1 puts 50%" in found.warnings[0]


def test_declared_dependence_overrules_the_runs():
    rng = np.random.default_rng(0)
    x = rng.multivariate_normal([0, 0, 0], 0.4 * np.eye(3) + 0.6, 300)
    apart = recognised(x, marginals=dict.fromkeys(["x1", "x2", "x3"], Normal(mean=0, sd=1)))
    assert apart.blocks == ()
    assert "x1 and x2" in apart.warnings[0]
    drawn = recognised(x, correlations=(Correlation(first="x1", second="x2", value=0.3),)).vary(rng).couplings[0]
    assert drawn.correlation[0, 1] == 0.3
    assert drawn.correlation[0, 2] == pytest.approx(0.6, abs=0.15)


@pytest.mark.parametrize("method", ["random", "lhs", "sobol"])
def test_a_design_follows_the_declaration(method):
    table = make_design(DECLARED, 1000, method, 2, 7)
    load, gap = (table[name].values for name in DECLARED.names[:2])
    assert table["run"].values.tolist() == list(range(1, 2001))
    assert len(set(table["seed"].values)) == 2000
    assert (gap[::2] == gap[1::2]).all()
    assert load.max() <= 5
    assert stats.kstest(gap[::2], stats.norm(0, 2).cdf).pvalue > 0.01
    assert stats.spearmanr(load, gap)[0] == pytest.approx(6 / np.pi * np.arcsin(-0.3), abs=0.07)
    assert table["steel"].levels == ("mild", "hard")
    assert table["steel"].values.mean() == pytest.approx(0.25, abs=0.05 if method == "random" else 0.003)
    assert (make_design(DECLARED, 1000, method, 2, 7)["gap"].values == gap).all()


@pytest.mark.parametrize(
    ("declared", "runs", "message"),
    [
        (DECLARED, 0, "1 to 1,000,000"),
        (DECLARED, 10**9, "1 to 1,000,000"),
        (Declared(), 5, "No input"),
        (Declared(marginals={"seed": UNIT}), 5, "its own column"),
        (Declared(observed=(("a", "b"),)), 5, "needs runs"),
        (Declared(correlations=DECLARED.correlations), 5, "no distribution"),
    ],
)
def test_an_impossible_design_is_refused(declared, runs, message):
    with pytest.raises(InputError, match=message):
        make_design(declared, runs)
