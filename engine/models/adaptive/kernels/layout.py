"""The arrays that the kernels work on, and the fixed parts of the prior."""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.models.expansion.basis import Basis

type Generator = np.random.Generator
type Row = Any  # one element of a structured array
any_int: Any = np.int64  # wraps a constant argument, for which numba would compile its callee all over again

MOST_FACTORS = 3
SHARED = -1  # the owner of a trend term that every component has, and of a term of the log-scale
RAMP = -1  # the function of a factor that rises linearly between two plateaus

# A coefficient times a product of functions of distinct inputs.
TERM = np.dtype(
    [
        ("owner", "i8"),
        ("order", "i8"),
        ("coefficient", "f8"),
        ("spread", "f8"),  # this term's own multiple of the prior variance
        ("input", "i8", MOST_FACTORS),
        ("function", "i8", MOST_FACTORS),  # degree − 1, a category's level, or RAMP
        ("centre", "f8", MOST_FACTORS),  # of a ramp, as a share of the input's range
        ("log_width", "f8", MOST_FACTORS),
    ]
)
# Spikes come first, then the normal components. The last takes what the gates leave.
COMPONENT = np.dtype([("mean", "f8"), ("log_scale", "f8"), ("gate", "f8")])
SCALARS = np.dtype(
    [
        ("trend_count", "i8"),
        ("link_count", "i8"),
        ("component_count", "i8"),
        ("warp", "i8"),
        ("trend_rate", "f8"),  # the Poisson mean of the shared trend terms
        ("log_size", "f8"),  # of a linear trend term's prior standard deviation
        ("decay", "f8"),  # that deviation falls as this power of a term's degree
        ("noise", "f8"),  # the common scale of the components' variances
        ("ramp_share", "f8"),
        ("order_share", "f8", MOST_FACTORS),
        ("log_likelihood", "f8"),  # as it stood midway through the latest sweep
    ]
)

MEAN_SD, GATE_SD = 1.5, 2.5  # of a component's constants
SCALE_TERM_SD, GATE_TERM_SD = 0.2, 1.5
TERM_FREEDOM, GATE_FREEDOM = 4.0, 1.0  # Student tails of the coefficients; a gate may be as sharp as a switch
VARIANCE_SHAPE, NOISE_SHAPE, NOISE_RATE = 1.5, 0.2, 0.5
LOG_SIZE, LOG_SIZE_SD, DECAY, DECAY_SD = -1.0, 1.0, 1.3, 0.6
ORDER_COUNTS, RAMP_COUNTS, WIGGLE_COUNTS = (2.0, 1.0, 0.3), (0.4, 6.0), (2.0, 3.0)
LOG_OFFSET, LOG_OFFSET_SD = -5.0, 2.5  # of the offsets' scale: most groups share no error worth the name
LOG_WIDTHS = (-6.0, -0.7)
LINK_WIGGLE, LINK_PAIRS = 0.25, 0.12  # the scale and the gates are simpler than the trend


class Data(NamedTuple):
    basis: Basis
    positions: Array  # (inputs, runs), among the basis's nodes; a category's level
    segments: Array  # per run, the stretch of the warp that holds its output; the two ends are unbounded
    fractions: Array  # how far along that stretch; redrawn by the sweep for an interval
    ties: Array  # per run: EXACT, INTERVAL or SPIKE + k
    spikes: int
    groups: Array  # (groupings, runs): runs in one group share an offset


class Prior(NamedTuple):
    trend_terms: float
    input_count: float  # the Dirichlet count of each input's share
    scale_terms: float
    gate_terms: float
    regime_odds: float
    floor: float  # added to each squared residual, so that a noise-free fit ends somewhere


class State(NamedTuple):
    scalars: Array  # one SCALARS row
    trend: Array  # TERM rows; `owner` is a component or SHARED
    links: Array  # TERM rows; `owner` is the component whose gate it shapes, or SHARED for the log-scale
    components: Array
    input_shares: Array
    wiggles: Array  # per input, the chance that a factor's degree goes one higher
    assignments: Array  # per run, its component
    residuals: Array  # per run, in units of its standard deviation
    offsets: Array  # (groupings, groups)
    offset_scales: Array  # per grouping, the offsets' standard deviation
