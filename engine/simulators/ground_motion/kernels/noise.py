"""White noise through a filter whose frequency drifts, scaled to unit variance (Rezaeian and Der Kiureghian 2008).

Each impulse rings on at the frequency of the instant it was applied. Its response obeys
h[k+1] = pull·h[k] − drag·h[k−1], so the double sum needs no sine or exponential in its inner loop.
"""

import math

import numpy as np

from engine.arrays import Array
from engine.numerics.compiler import kernel

STRIDE = 4  # time steps per pass over the ringing impulses: fewer trips to memory


@kernel
def _ring(now: Array, before: Array, pull: Array, drag: Array, white: Array, sums: Array, squares: Array) -> None:
    """Advance the impulses by STRIDE steps. Written out step by step so that it vectorises across impulses."""
    s0 = s1 = s2 = s3 = q0 = q1 = q2 = q3 = 0.0
    for i in range(len(now)):
        p, d, w, h0 = pull[i], drag[i], white[i], now[i]
        h1 = p * h0 - d * before[i]
        h2 = p * h1 - d * h0
        h3 = p * h2 - d * h1
        now[i], before[i] = p * h3 - d * h2, h3
        s0, s1, s2, s3 = s0 + h0 * w, s1 + h1 * w, s2 + h2 * w, s3 + h3 * w
        q0, q1, q2, q3 = q0 + h0 * h0, q1 + h1 * h1, q2 + h2 * h2, q3 + h3 * h3
    sums[0], sums[1], sums[2], sums[3] = s0, s1, s2, s3
    squares[0], squares[1], squares[2], squares[3] = q0, q1, q2, q3


@kernel
def _recurrence(omega: Array, zeta: float, step: float) -> tuple[Array, Array, Array]:
    """Each impulse's response after one step, and its two coefficients."""
    first, pull, drag = np.empty(len(omega)), np.empty(len(omega)), np.empty(len(omega))
    root = math.sqrt(1 - zeta * zeta)
    for i in range(len(omega)):
        if i and omega[i] == omega[i - 1]:
            first[i], pull[i], drag[i] = first[i - 1], pull[i - 1], drag[i - 1]
        else:
            decay, turn = math.exp(-zeta * omega[i] * step), omega[i] * root * step
            first[i] = omega[i] / root * decay * math.sin(turn)
            pull[i], drag[i] = 2 * decay * math.cos(turn), decay * decay
    return first, pull, drag


@kernel
def filtered_noise(white: Array, omega: Array, zeta: float, step: float, tolerance: float) -> Array:
    """An impulse is dropped once it has decayed to `tolerance` of its size."""
    count = len(white)
    now, pull, drag = _recurrence(omega, zeta, step)
    before, sums, squares = np.zeros(count), np.zeros(count + STRIDE), np.zeros(count + STRIDE)
    lifetime = -math.log(tolerance) / (zeta * step)
    oldest = 0
    for k in range(0, count, STRIDE):
        while oldest < k - 1 and omega[oldest] * (k - oldest) > lifetime:
            oldest += 1
        live = slice(oldest, k)
        _ring(now[live], before[live], pull[live], drag[live], white[live], sums[k:], squares[k:])
        for i in range(k, min(k + STRIDE, count)):  # the impulses applied during this pass
            for later in range(i + 1, k + STRIDE):
                sums[later] += now[i] * white[i]
                squares[later] += now[i] * now[i]
                now[i], before[i] = pull[i] * now[i] - drag[i] * before[i], now[i]
    for k in range(count):
        sums[k] = sums[k] / math.sqrt(squares[k]) if squares[k] > 0 else 0.0
    return sums[:count]
