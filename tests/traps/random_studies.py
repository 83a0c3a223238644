"""Random simulators with unused inputs, run on random designs."""

import numpy as np

from tests.designs import layouts
from tests.traps.trap import Trap

DESIGNS = {
    "random": lambda rng, p: rng.random((rng.integers(150, 500), p)),
    "sobol": lambda rng, p: layouts.sobol(rng, 256, p),
    "replicated": lambda rng, p: np.repeat(rng.random((rng.integers(60, 120), p)), 4, axis=0),
    "saltelli": lambda rng, p: layouts.saltelli(rng, rng.integers(32, 80), p, rng.random() < 0.3, rng.random() < 0.5),
    "morris": lambda rng, p: layouts.morris(rng, rng.integers(20, 50), p, rng.choice([4, 6, 8])),
    "radial": lambda rng, p: layouts.radial(rng, rng.integers(30, 60), p),
    "crossed": lambda rng, p: layouts.crossed(rng.random((rng.integers(25, 50), p - 2)), rng.random((16, 2))),
    "nested": lambda rng, p: layouts.nested(rng, rng.random((rng.integers(30, 60), p // 2)), 12, p - p // 2),
    "sampler": lambda rng, p: layouts.metropolis(rng, 1200, p, 0.12),
}
TERMS = (
    lambda a, b: 2 * a,
    lambda a, b: 6 * (a - 0.4) ** 2,
    lambda a, b: 0.8 * np.sin(7 * a),
    lambda a, b: 3 * abs(a - 0.35),
    lambda a, b: 1.0 * (a > 0.6),
    lambda a, b: 6 * (a - 0.5) * (b - 0.5),
    lambda a, b: 2 * np.maximum(a, b),
    lambda a, b: 0.7 * np.sin(5 * a + 4 * b),
)


def random_study(rng, design):
    """Two to four inputs matter, each through a term of its own. The table may be shuffled, rounded or have gaps."""
    inputs = rng.integers(6, 11)
    x = DESIGNS[design](rng, inputs)[:, rng.permutation(inputs)]
    if rng.random() < 0.3:
        x = layouts.failing(rng, x, 0.05)
    if rng.random() < 0.3 and design != "sampler":
        x = rng.permutation(x)
    if rng.random() < 0.3:
        x = x.round(rng.integers(2, 4))
    used = rng.integers(2, 5)
    y = sum(TERMS[rng.integers(len(TERMS))](x[:, j], x[:, (j + 1) % used]) for j in range(used))
    y = y + rng.choice([0, 0.1, 0.4]) * rng.standard_normal(len(x))
    y = np.exp(y) if rng.random() < 0.25 else y
    return Trap(x, y, matter=tuple(range(used)), inert=tuple(range(used, inputs)))
