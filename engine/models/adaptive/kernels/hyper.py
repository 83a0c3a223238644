"""What the terms teach the prior: which inputs matter, how wiggly they are, and how large coefficients run."""

import math

import numpy as np

from engine.arrays import Array
from engine.models.adaptive.kernels.draws import accept, beta, dirichlet, gamma, normal
from engine.models.adaptive.kernels.layout import (
    DECAY,
    DECAY_SD,
    LOG_SIZE,
    LOG_SIZE_SD,
    MOST_FACTORS,
    ORDER_COUNTS,
    RAMP,
    RAMP_COUNTS,
    SHARED,
    TERM_FREEDOM,
    WIGGLE_COUNTS,
    Basis,
    Chain,
    Generator,
    Prior,
    Row,
)
from engine.models.adaptive.kernels.links import link_freedom, link_sd
from engine.models.adaptive.kernels.terms import fill, has_shape
from engine.models.adaptive.kernels.trend import trend_sd
from engine.numerics.compiler import step


@step
def _count_inputs(terms: Array, count: int, counts: Array) -> None:
    for t in range(count):
        for f in range(terms[t].order):
            counts[terms[t].input[f]] += 1


@step
def _draw_shares(prior: Prior, chain: Chain, rng: Generator) -> None:
    now, shared = chain.scalars[0], 0
    fill(chain.input_shares, prior.input_count)
    _count_inputs(chain.trend, now.trend_count, chain.input_shares)
    _count_inputs(chain.links, now.link_count, chain.input_shares)
    dirichlet(chain.input_shares, rng)
    orders = np.empty(MOST_FACTORS)
    for order in range(MOST_FACTORS):
        orders[order] = ORDER_COUNTS[order]
    for t in range(now.trend_count):
        orders[chain.trend[t].order - 1] += 1
        shared += chain.trend[t].owner == SHARED
    dirichlet(orders, rng)
    for order in range(MOST_FACTORS):
        now.order_share[order] = orders[order]
    now.trend_rate = gamma(1.0 + shared, rng) / (1 + 1 / prior.trend_terms)


@step
def _draw_shapes(basis: Basis, chain: Chain, rng: Generator) -> None:
    now, inputs = chain.scalars[0], len(chain.wiggles)
    rises, stops, ramps, smooth = np.zeros(inputs), np.zeros(inputs), 0, 0
    for t in range(now.trend_count):
        term = chain.trend[t]
        for f in range(term.order):
            if term.function[f] == RAMP:
                ramps += 1
            elif has_shape(term.input[f], basis):
                smooth += 1
                rises[term.input[f]] += term.function[f]
                stops[term.input[f]] += 1
    now.ramp_share = beta(RAMP_COUNTS[0] + ramps, RAMP_COUNTS[1] + smooth, rng)
    for j in range(inputs):
        chain.wiggles[j] = beta(WIGGLE_COUNTS[0] + rises[j], WIGGLE_COUNTS[1] + stops[j], rng)


@step
def _log_size_posterior(basis: Basis, chain: Chain, log_size: float, decay: float) -> float:
    """With the terms' own spreads summed out, which leaves Student laws."""
    total = -0.5 * (((log_size - LOG_SIZE) / LOG_SIZE_SD) ** 2 + ((decay - DECAY) / DECAY_SD) ** 2)
    for t in range(chain.scalars[0].trend_count):
        sd = trend_sd(chain.trend[t], basis, log_size, decay)
        total -= math.log(sd) + 0.5 * (TERM_FREEDOM + 1) * math.log(
            TERM_FREEDOM + (chain.trend[t].coefficient / sd) ** 2
        )
    return total


@step
def _draw_spread(term: Row, sd: float, freedom: float, rng: Generator) -> None:
    term.spread = 0.5 * (freedom + (term.coefficient / sd) ** 2) / gamma(0.5 * (freedom + 1), rng)


@step
def _draw_sizes(basis: Basis, chain: Chain, rng: Generator) -> None:
    now = chain.scalars[0]
    reach, tilt = 1.5 / math.sqrt(now.trend_count + 2), normal(rng)
    log_size, decay = now.log_size + reach * (normal(rng) + tilt), now.decay + reach * tilt
    ratio = _log_size_posterior(basis, chain, log_size, decay)
    if accept(ratio - _log_size_posterior(basis, chain, now.log_size, now.decay), rng):
        now.log_size, now.decay = log_size, decay
    for t in range(now.trend_count):
        _draw_spread(chain.trend[t], trend_sd(chain.trend[t], basis, now.log_size, now.decay), TERM_FREEDOM, rng)
    for t in range(now.link_count):
        _draw_spread(chain.links[t], link_sd(chain.links[t], basis), link_freedom(chain.links[t].owner), rng)


@step
def move_hyperparameters(basis: Basis, prior: Prior, chain: Chain, rng: Generator) -> None:
    _draw_shares(prior, chain, rng)
    _draw_shapes(basis, chain, rng)
    _draw_sizes(basis, chain, rng)
