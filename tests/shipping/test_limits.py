"""The command line, in a process whose memory, processor time or disk is capped."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
CAPPED = """
import resource, sys
for cap, most in ((resource.RLIMIT_DATA, 2**30), (resource.RLIMIT_CPU, 60), (resource.RLIMIT_FSIZE, int(sys.argv[1]))):
    resource.setrlimit(cap, (most, most))
from guiapp.cli import main
sys.exit(main(sys.argv[2:]))
"""


def refusal(*arguments, disk=2**30):
    done = subprocess.run(
        [sys.executable, "-B", "-c", CAPPED, *map(str, (disk, *arguments))],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "STOCHSENSE_THREADS": "2"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def wide(path, names):
    rows = ([f"{(row * 7919 + 1) * (column + 13) % 10007}.5" for column in range(len(names))] for row in range(30))
    path.write_text("\n".join(map(",".join, (names, *rows))))
    return path


def test_too_many_rows(tmp_path):
    (path := tmp_path / "runs.csv").write_text("x,y\n" + "1,2\n" * 1_000_001)
    assert "1,000,000 rows" in refusal("analyze", path)


def test_too_many_bytes(tmp_path):
    (path := tmp_path / "runs.csv").write_text("x,y\n1,2\n")
    os.truncate(path, 2**30 + 1)
    assert "1 GB" in refusal("analyze", path)


def test_too_many_inputs(tmp_path):
    names = [f"x{number}" for number in range(501)]
    path = wide(tmp_path / "runs.csv", [*names, "y"])
    assert "500 inputs" in refusal("analyze", path, "--output=y", *(f"--input={name}" for name in names))


def test_too_many_outputs(tmp_path):
    path = wide(tmp_path / "runs.csv", ["x", *(f"y[t={number}]" for number in range(5001))])
    assert "5,000 output" in refusal("analyze", path, "--input=x")


def test_a_write_that_runs_out_of_room_keeps_the_old_file(tmp_path):
    (path := tmp_path / "runs.csv").write_text("old")
    assert "Cannot write" in refusal("simulate", "gaussian", "--runs=1000", "--out", path, disk=4096)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
