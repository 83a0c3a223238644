"""The selftest can fail. That it passes is checked on the bundle, whenever one is built."""

import numpy as np
import pytest

from guiapp.cli import main, selftest
from guiapp.selftest import numbers


@pytest.mark.parametrize("points", [lambda *_: np.full((64, 8), 0.5), lambda *_: 1 / 0], ids=["wrong", "raises"])
def test_a_failure_is_named_and_the_other_checks_still_run(monkeypatch, capsys, points):
    monkeypatch.setattr(selftest, "CHECKS", {"Sobol": ("numbers:sobol",), "CSV": ("files:text_table",)})
    assert main(["selftest"]) == 0
    monkeypatch.setattr(numbers, "sobol_points", points)
    assert main(["selftest"]) == 1
    first, second, summary = capsys.readouterr().out.splitlines()[-3:]
    assert first.startswith("FAILED Sobol") and second.startswith("ok") and summary == "1 of 2 checks failed."
