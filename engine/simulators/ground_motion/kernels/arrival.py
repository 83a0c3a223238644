"""The shape of the envelope, by nested bisection.

u = 1/(2α + 1) measures how slowly it rises, and p is the share of the energy that arrives before its peak.
"""

import math

from engine.numerics.compiler import kernel

HALVINGS = 40


@kernel
def arrival(share: float, u: float, p: float) -> float:
    """When this share of the energy has arrived, as a multiple of the peak's time."""
    if share <= p:
        return (share / p) ** u
    return 1 + u * (1 - p) / p * math.log((1 - p) / (1 - share))


@kernel
def _strong_phase(u: float, p: float) -> float:
    return arrival(0.95, u, p) - arrival(0.05, u, p)


@kernel
def _rise_for_ratio(t95_over_t5: float, p: float) -> float:
    low, high = 1e-6, 1.0
    for _ in range(HALVINGS):
        u = (low + high) / 2
        low, high = (u, high) if arrival(0.95, u, p) < t95_over_t5 * arrival(0.05, u, p) else (low, u)
    return u


@kernel
def shape_from_arrivals(t5: float, t30: float, duration: float) -> tuple[float, float, float]:
    """(u, p, the peak's time). Where no shape meets all three targets, t30 is the one missed."""
    low, high = 0.05, 0.95
    for _ in range(HALVINGS):
        p = (low + high) / 2
        u = _rise_for_ratio((t5 + duration) / t5, p)
        peak = duration / _strong_phase(u, p)
        low, high = (p, high) if peak * arrival(0.30, u, p) < t30 else (low, p)
    return u, p, peak


@kernel
def _share_for_t30(t30_over_peak: float, u: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(HALVINGS):
        p = (low + high) / 2
        low, high = (p, high) if arrival(0.30, u, p) > t30_over_peak else (low, p)
    return p


@kernel
def shape_from_peak(peak: float, t30: float, duration: float) -> tuple[float, float]:
    """(u, p) when the peak's time is given."""
    low, high = 1e-6, 1.0
    for _ in range(HALVINGS):
        u = (low + high) / 2
        p = _share_for_t30(t30 / peak, u)
        low, high = (u, high) if peak * _strong_phase(u, p) < duration else (low, u)
    return u, p
