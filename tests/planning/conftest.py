import numpy as np
import pytest

from tests.planning.studies import analysed


@pytest.fixture(scope="session")
def analysis():
    """With an id, a constant, a category, and inputs c and d that no copula describes."""
    rng = np.random.default_rng(0)
    a, b, c = rng.random((3, 200))
    columns = {"eval_id": np.arange(1, 201), "gravity": np.full(200, 9.81), "a": a, "b": b, "c": c}
    columns |= {"d": (c - 0.5) ** 2 + 0.02 * rng.random(200), "steel": rng.choice(["S235", "S355"], 200)}
    return analysed(columns, rng, inputs=["a", "b", "c", "d", "steel"])
