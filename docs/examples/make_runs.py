"""Writes the tutorials' files of runs into the current folder, from three small stochastic simulators."""

import csv
from itertools import product
from pathlib import Path

import numpy as np

FAILED = -999.0
YEARS = range(0, 41, 10)


def mast(rng, wind, height, diameter, damping, coating):
    """The peak sway of a mast in one random storm, in metres. The solver gives up where the mast gallops."""
    if wind / (diameter * damping**0.5) > 330 * rng.lognormal(0, 0.1):
        return FAILED
    static = 0.2 * (wind / 25) ** 2 * (height / 40) ** 4 / diameter**3
    return static * (1 + 0.05 / damping**0.5 * rng.lognormal(0, 0.5))  # the coating plays no part


def write_mast(path, runs=300):
    """A Latin hypercube, laid out as Dakota's tabular output."""
    rng = np.random.default_rng(0)
    ranges = {"wind": (15, 40), "height": (35, 45), "diameter": (0.9, 1.1), "damping": (0.005, 0.04), "coating": (1, 3)}
    columns = [low + (high - low) * (rng.permutation(runs) + rng.random(runs)) / runs for low, high in ranges.values()]
    rows = [["%eval_id", "interface", *ranges, "response_fn_1"]]
    for number, point in enumerate(zip(*columns, strict=True), 1):
        rows.append([str(number), "NO_ID", *(f"{value:.6g}" for value in (*point, mast(rng, *point)))])
    path.write_text("".join(" ".join(cell.ljust(10) for cell in row).rstrip() + "\n" for row in rows))


def pond(rng, growth, catch, stock):
    """The tonnes of fish in a pond, year by year. A stock under one tonne dies out."""
    fish = float(stock)
    while True:
        yield fish
        fish *= np.exp(growth * (1 - fish / 100) - catch + rng.normal(0, 0.2))
        fish *= fish >= 1


def write_pond(path, repetitions=4):
    """Every combination of the settings, laid out as the table output of NetLogo's BehaviorSpace."""
    rng = np.random.default_rng(0)
    rows = [["BehaviorSpace results (NetLogo 6.4.0)"], ["Pond.nlogo"], ["fishing"], ["01/01/2025 12:00:00:000 +0000"]]
    rows += [["min-pxcor", "max-pxcor", "min-pycor", "max-pycor"], [-16, 16, -16, 16]]
    rows += [["[run number]", "growth", "catch", "stock", "[step]", "fish"]]
    design = product((0.2, 0.25, 0.3, 0.35, 0.4), (0.1, 0.2, 0.3, 0.4, 0.5), (40, 60, 80), range(repetitions))
    for number, (*settings, _) in enumerate(design, 1):
        history = zip(range(YEARS.stop), pond(rng, *settings), strict=False)
        rows += [[number, *settings, year, f"{fish:.5g}"] for year, fish in history if year in YEARS]
    with path.open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)


def write_crack(path, runs=200):
    """The cycles that a crack takes to reach its critical length, by Paris's law with an exponent of 3."""
    rng = np.random.default_rng(1)
    flaw, stress = rng.lognormal(np.log(0.5), 0.35, runs), rng.normal(120, 9, runs)
    rate, toughness, temperature = (
        rng.lognormal(np.log(5), 0.2, runs),
        rng.normal(60, 5, runs),
        rng.uniform(5, 35, runs),
    )
    intensity = 1.12 * stress * np.pi**0.5
    life = 2 * ((flaw / 1000) ** -0.5 - intensity / toughness) / (rate * 1e-12 * intensity**3)
    life *= rng.lognormal(0, 0.15, runs)
    rows = enumerate(zip(flaw, stress, rate, toughness, temperature, life, strict=True), 1)
    lines = ["run,flaw,stress,growth_rate,toughness,temperature,life", ",mm,MPa,,MPa√m,°C,cycles"]
    lines += ["{},{:.3f},{:.1f},{:.2f},{:.1f},{:.1f},{:.0f}".format(number, *row) for number, row in rows]
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    write_crack(Path("crack.csv"))
    write_mast(Path("mast.dat"))
    write_pond(Path("pond.csv"))
