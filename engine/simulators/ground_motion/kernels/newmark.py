"""A bilinear oscillator of unit mass, by Newmark's average-acceleration rule (Chopra 2011)."""

import math

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel


@kernel
def respond(
    ground: Array, step: float, period: float, damping: float, yield_displacement: float, hardening: float
) -> tuple[Array, Array]:
    """Displacement and spring force from rest. The spring is piecewise linear, so each step is solved exactly."""
    omega = 2 * math.pi / period
    elastic, viscous = omega * omega, 2 * damping * omega
    plastic = hardening * elastic
    inertial = 4 / (step * step) + 2 * viscous / step
    strength = (elastic - plastic) * yield_displacement
    displacement, force = np.zeros(len(ground)), np.zeros(len(ground))
    u, v, f, a = 0.0, 0.0, 0.0, -ground[0]
    for k in range(1, len(ground)):
        load = a - ground[k] + (4 / step + viscous) * v
        move = (load - f) / (inertial + elastic)
        f += elastic * move
        excess = f - plastic * (u + move)
        if abs(excess) > strength:
            limit = math.copysign(strength, excess)
            move = (load - limit - plastic * u) / (inertial + plastic)
            f = plastic * (u + move) + limit
        a = 4 * (move / step - v) / step - a
        v = 2 * move / step - v
        u += move
        displacement[k], force[k] = u, f
    return displacement, force
