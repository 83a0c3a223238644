import numpy as np
import pandas as pd
import pytest

from engine.runs.options import ImportOptions
from engine.runs.reading import read_runs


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


@pytest.fixture
def read(saved):
    """Reads mappings of columns, each written as a CSV file."""

    def read_all(*tables, **options):
        paths = [saved(pd.DataFrame(each).to_csv(index=False), f"runs{n}.csv") for n, each in enumerate(tables)]
        return read_runs(paths, ImportOptions(**options))

    return read_all


def having(table, role):
    return [column.name for column in table.with_role(role)]


def codes(found):
    return [each.code for each in found.diagnostics]
