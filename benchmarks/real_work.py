"""Whole processes on real work, against pyBASS: python benchmarks/real_work.py [PART ...]

The parts are named in `PARTS`. `field` and `genie` need the `shared` folder beside the checkout. Times are by the
clock, so the machine should be otherwise idle. Needs Unix.
"""

import gzip
import json
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
import series
from whole_analysis import HERE, STOCHSENSE, report, run

import stochsense

SHARED = HERE.parents[1] / "shared"
CRACK = HERE.parent / "docs/examples/crack.csv"


def analyze(*arguments, **environment):
    return run(*STOCHSENSE, "analyze", *arguments, **environment).seconds


def pybass(path, inputs):
    return run(sys.executable, HERE / "peers/pybass_sobol.py", path, str(inputs), OPENBLAS_NUM_THREADS="1").seconds


def field(folder):
    """This process stands for an open window: it has imported everything, and loaded the kernels."""
    stochsense.analyze(CRACK)
    ratios = []
    for laws in sorted((SHARED / "scorecard/field").glob("*.toml")):
        with gzip.open(laws.with_suffix(".csv.gz"), "rt") as file:
            lines = list(islice(file, 301))
        (path := folder / "field.csv").write_text("".join(lines))
        peer, whole = pybass(path, lines[0].count(",")), analyze(path, "--output", "y", "--distributions", laws)
        start = time.perf_counter()
        stochsense.analyze(path, "y", distributions=laws)
        ready = time.perf_counter() - start
        print(f"{laws.stem}: {whole:.1f} s, or {ready:.1f} s when ready; pyBASS {peer:.1f} s", flush=True)
        ratios.append((whole / peer, ready / peer))
    yield report("Median ratio", np.median(ratios, axis=0)[0], 1, 1)
    yield report("Worst ratio", np.max(ratios, axis=0)[0], 1, 3)
    yield report("Median ratio in a process that is ready", np.median(ratios, axis=0)[1], 1, 0.5)


def steps(folder):
    for noise in 0.1, 0:
        table, laws, times = series.write(folder, 300, 200, noise, seed=1)
        result, project = folder / "series.json", folder / f"series-{noise}.stochsense"
        one = np.mean([analyze(table, "--distributions", laws, *series.only(step)) for step in (40, 160)])
        whole = analyze(table, "--distributions", laws, "--json", result, "--project", project)
        outputs, truth = json.loads(result.read_text())["outputs"], series.first_order(times, noise)
        found = [[each["measures"]["first_order"] for each in output["inputs"]] for output in outputs]
        estimate, low, high = (
            np.array([[e[key] for e in row] for row in found]) for key in ("estimate", "low", "high")
        )
        covered = np.mean(((low - 0.003 <= truth) & (truth <= high + 0.003))[truth > 0.01])
        error, alarms = (
            np.sqrt(np.mean((estimate - truth) ** 2)),
            sum(output["inputs"][-1]["verdict"] == "influential" for output in outputs),
        )
        print(f"Noise {noise}: error {error:.4f}, coverage {covered:.0%}, {alarms} false alarms")
        yield covered >= 0.9 and not alarms
        yield report("200 steps, one", whole, one, 10)
        yield report("Megabytes of the project", project.stat().st_size / 1e6, 20, 1)


def genie(folder):
    path = SHARED / "data/field/genie.csv"
    table = np.delete(np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 36)), 33, axis=1)  # less the year
    np.savetxt(plain := folder / "genie.csv", table, delimiter=",", header="inputs, then SAT")
    yield report("Every output of genie.csv, pyBASS on one", analyze(path), pybass(plain, 33), 20)


def smooth(folder):
    x = np.random.default_rng(0).random((10_000, 20))
    y = np.exp(x[:, :10] @ 0.7 ** np.arange(10)) + np.sin(5 * x[:, 10] * x[:, 11]) + 0.1 * x[:, 12:16].sum(axis=1)
    header = ",".join([*(f"x{j}" for j in range(20)), "y"])
    np.savetxt(path := folder / "smooth.csv", np.column_stack([x, y]), delimiter=",", header=header, comments="")
    salib = run(sys.executable, HERE / "peers/salib_delta.py", path, OPENBLAS_NUM_THREADS="1").seconds
    yield report("10,000 noise-free runs of 20 inputs, SALib's delta", analyze(path, "--output", "y"), salib, 0.25)


def first(folder):
    first, later = (analyze(CRACK, XDG_CACHE_HOME=str(folder / "cache")) for _ in range(2))
    yield report("The first analysis, a later one", first, later, 6)


def cores(folder):
    table, laws, _ = series.write(folder, 300, 8, 0.1)
    every, one = (analyze(table, "--distributions", laws, STOCHSENSE_THREADS=count) for count in "21")
    yield report("Eight outputs on two cores, on one", every, one, 1 / 1.8)


PARTS = {part.__name__: part for part in (field, steps, genie, smooth, first, cores)}

if __name__ == "__main__":
    analyze(CRACK)
    with tempfile.TemporaryDirectory() as scratch:
        met = [each for name in sys.argv[1:] or PARTS for each in PARTS[name](Path(scratch))]
    sys.exit(not all(met))
