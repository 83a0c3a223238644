import numpy as np
import pytest


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file and gives its path."""

    def save(content, name="runs.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def runs():
    """stress = 2a + b + noise, with c unused."""
    a, b, c = np.random.default_rng(0).random((3, 300))
    return {"a": a, "b": b, "c": c, "stress": 2 * a + b + 0.3 * np.random.default_rng(1).normal(size=300)}
