"""Whole processes against a script that calls SALib's delta: python benchmarks/whole_analysis.py

The compile cache is warmed first. Times are by the clock, so the machine should be otherwise idle. Needs Unix.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

HERE = Path(__file__).parent
STOCHSENSE = [sys.executable, HERE.parent / "main.py"]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def run(*command, **environment):
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(command, env=os.environ | environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6))


def write_runs(folder, runs, inputs):
    """Five inputs matter: through a curve, a product, a saturation and the spread."""
    rng = np.random.default_rng([runs, inputs])
    x = rng.uniform(-1, 1, (runs, inputs))
    y = np.sin(2.5 * x[:, 0]) + x[:, 1] * (1 + x[:, 2]) + 0.6 * np.tanh(2 * x[:, 3])
    y += 0.4 * np.exp(0.6 * x[:, 4]) * rng.standard_normal(runs)
    path, names = Path(folder, f"{runs}x{inputs}.csv"), [f"x{j}" for j in range(inputs)]
    np.savetxt(path, np.column_stack([x, y]), delimiter=",", header=",".join([*names, "y"]), comments="")
    return path


def analyze(path, **environment):
    cost = run(*STOCHSENSE, "analyze", path, "--output", "y", "--json", path.with_suffix(".json"), **environment)
    output = json.loads(path.with_suffix(".json").read_text())["outputs"][0]
    found = [each["name"] for each in output["inputs"] if each["verdict"] == "influential"]
    assert output["converged"] and found == [f"x{j}" for j in range(5)], output["warnings"] or found
    return cost


def report(what, ours, other, target):
    print(f"{what}: {ours:.2f} against {other:.2f}; ratio {ours / other:.2f}, target {target:.2f} or less", flush=True)
    return ours / other <= target


def main(folder):
    small, usual, large, wide = (
        write_runs(folder, *size) for size in ((1000, 5), (10_000, 5), (100_000, 5), (10_000, 50))
    )
    analyze(small)
    ours = min(analyze(usual) for _ in range(2)).seconds
    salib = [sys.executable, HERE / "peers" / "salib_delta.py"]
    big = analyze(large)
    met = [
        report("Seconds at 10,000 runs, SALib's", ours, run(*salib, usual, OPENBLAS_NUM_THREADS="1").seconds, 0.5),
        report("At 1,000 runs", analyze(small).seconds, run(*salib, small, OPENBLAS_NUM_THREADS="1").seconds, 1.5),
        report("At 100,000 runs, ours at 10,000", big.seconds, ours, 4),
        report("Gigabytes at 100,000 runs", big.gigabytes, 1, 1),
        report("Seconds with 50 inputs, ours with 5", analyze(wide).seconds, ours, 6),
        report("On every core, on one", ours, analyze(usual, STOCHSENSE_THREADS="1").seconds, 1 / 1.7),
        report("--help", min(run(*STOCHSENSE, "--help") for _ in range(3)).seconds, 0.3, 1),
    ]
    return all(met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(scratch))
