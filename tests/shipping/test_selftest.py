"""The selftest can fail. That it passes is checked on the bundle, whenever one is built."""

import numpy as np
import pytest

from guiapp.cli import main, selftest
from guiapp.selftest import manifest, numbers
from guiapp.selftest.bench import CheckError


@pytest.mark.parametrize("points", [lambda *_: np.full((64, 8), 0.5), lambda *_: 1 / 0], ids=["wrong", "raises"])
def test_a_failure_is_named_and_the_other_checks_still_run(monkeypatch, capsys, points):
    monkeypatch.setattr(selftest, "CHECKS", {"Sobol": ("numbers:sobol",), "CSV": ("files:text_table",)})
    assert main(["selftest"]) == 0
    monkeypatch.setattr(numbers, "sobol_points", points)
    assert main(["selftest"]) == 1
    first, second, summary = capsys.readouterr().out.splitlines()[-3:]
    assert first.startswith("FAILED Sobol") and second.startswith("ok") and summary == "1 of 2 checks failed."


def test_a_bundles_lost_or_changed_file_is_named(tmp_path):
    (library := tmp_path / ".libs" / "a.dll").parent.mkdir()
    library.write_bytes(b"one")
    (listing := tmp_path / manifest.NAME).write_text(manifest.of(tmp_path))
    assert manifest.compare(tmp_path, listing).startswith("1 file,")
    library.write_bytes(b"two")
    with pytest.raises(CheckError, match=r"changed: \.libs/a\.dll"):
        manifest.compare(tmp_path, listing)
    library.unlink()
    with pytest.raises(CheckError, match=r"missing: \.libs/a\.dll"):
        manifest.compare(tmp_path, listing)
