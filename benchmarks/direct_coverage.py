"""How often direct intervals cover the truth: python benchmarks/direct_coverage.py [SUITE.py]

A suite file defines CASES, and has its truth.json beside it.
"""

import argparse
import json
import runpy
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from engine.jobs import finish
from engine.measures.direct.analysis import analyse_direct
from engine.measures.request import Request
from engine.runs.sample import Sample
from engine.runs.table import Column

KEYS = ("mi", "delta", "first_order")


def draw_sample(case: Any, rng: np.random.Generator, runs: int) -> Sample:
    x, y = case.draw(rng, runs)
    inputs = tuple(Column(f"x{j}", c, kind="category" if j in case.text else "continuous") for j, c in enumerate(x.T))
    return Sample(inputs, Column("y", y.astype(float)), np.unique(x, axis=0, return_inverse=True)[1])


def score(case: Any, truth: dict[str, list[float]], runs: int, seeds: range) -> dict[str, list[float]]:
    """Whether each interval covers, its squared error, and whether each inert input is called influential."""
    found = defaultdict(list)
    for seed in seeds:
        result = finish(analyse_direct(draw_sample(case, np.random.default_rng([seed, runs]), runs), Request(), seed))
        found["false"] += [result.inputs[j].verdict == "influential" for j in case.inert]
        for key in KEYS:
            for item, true in zip(result.inputs, truth[key], strict=True):
                estimate = item.measures[key]
                found[key].append(estimate.high is not None and estimate.low <= true <= estimate.high)
                found[f"{key} error"].append((estimate.estimate - true) ** 2 if not estimate.unbounded else np.inf)
    return found


def show(name: str, found: dict[str, list[float]]) -> None:
    cells = [f"{np.mean(found[key]):11.0%} ({np.sqrt(np.mean(found[f'{key} error'])):.3f})" for key in KEYS]
    print(f"{name:20}", *cells, f"{sum(found['false']):8} of {len(found['false'])}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", type=Path, default=Path(__file__).parent / "suite" / "simulators.py")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="of the first repeat")
    options = parser.parse_args()
    truths = json.loads(options.suite.with_name("truth.json").read_text())
    print(f"{'coverage (RMSE)':20}", *(f"{key:>19}" for key in KEYS), "  inert called influential")
    pooled = defaultdict(list)
    for name, case in runpy.run_path(str(options.suite))["CASES"].items():
        found = score(case, truths[name], options.runs, range(options.seed, options.seed + options.repeats))
        show(name, found)
        for key, values in found.items():
            pooled[key] += values
    show("all", pooled)


if __name__ == "__main__":
    main()
