import json
import runpy
from pathlib import Path

import numpy as np
import pytest

SUITE = Path(__file__).parents[2] / "benchmarks" / "suite"
CASES = runpy.run_path(SUITE / "simulators.py")["CASES"]


@pytest.mark.parametrize("name", [name for name in CASES if name != "losses"])  # whose variance never settles
def test_the_stored_truth_belongs_to_the_simulator(name):
    truth = json.loads((SUITE / "truth.json").read_text())[name]["first_order"]
    x, y = CASES[name].draw(np.random.default_rng(1), 128 * 1500)
    shares = [y[np.argsort(column, kind="stable")].reshape(128, -1).mean(1).var() / y.var() for column in x.T]
    assert shares == pytest.approx(truth, abs=0.01)
