"""A series of steps whose first-order effects are known: a damped spring's swing, with or without noise."""

from pathlib import Path

import numpy as np

NAMES = "stiffness", "damping", "start", "push", "unused"


def swing(x, times):
    rate, damping, start, push = 1 + 0.5 * x[:, :1], 0.1 + 0.4 * x[:, 1:2], 1 + x[:, 2:3], x[:, 3:4]
    return push + np.exp(-damping * times) * (start - push) * np.cos(rate * times)


def write(folder, runs, steps, noise, seed=0):
    """Write the runs and the inputs' laws. Give the times too."""
    rng, times = np.random.default_rng(seed), np.linspace(0, 4, steps + 1)[1:]
    x = rng.random((runs, len(NAMES)))
    y = swing(x, times) + noise * rng.standard_normal((runs, steps))
    table, laws = Path(folder, f"swing-{runs}-{steps}-{noise}.csv"), Path(folder, "swing.toml")
    header = ",".join([*NAMES, *(f"y_{step}" for step in range(1, steps + 1))])
    np.savetxt(table, np.hstack([x, y]), "%.7g", ",", header=header, comments="")
    laws.write_text("".join(f'[{name}]\nfamily = "uniform"\nlow = 0\nhigh = 1\n' for name in NAMES))
    return table, laws, times


def first_order(times, noise, nodes=14):
    """Give the true effects (steps, inputs), by a Gauss rule."""
    levels, weights = np.polynomial.legendre.leggauss(nodes)
    grid = np.stack(np.meshgrid(*[(levels + 1) / 2] * 4, indexing="ij"), axis=-1)
    y, masses = swing(grid.reshape(-1, 4), times).reshape(*grid.shape[:4], -1), weights / 2
    y -= np.einsum("a,b,c,d,abcdt->t", *[masses] * 4, y)
    variance = np.einsum("a,b,c,d,abcdt->t", *[masses] * 4, y**2) + noise**2
    means = (np.einsum("b,c,d,abcdt->at", *[masses] * 3, np.moveaxis(y, j, 0)) for j in range(4))
    return np.column_stack([*(masses @ each**2 / variance for each in means), np.zeros(len(times))])


def only(step):
    """Give the options that analyse one step."""
    return "--output", f"y_{step}", *(f"--input={name}" for name in NAMES)
