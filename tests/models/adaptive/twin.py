"""The adaptive model written plainly in NumPy: its prior, and its law given the parameters."""

import numpy as np
from scipy.special import expit

from engine.models.adaptive.kernels import layout as L


def term_values(term, basis, positions):
    values, last = np.ones(positions.shape[1]), basis.tables.shape[2] - 1
    for f in range(term["order"]):
        j, function = term["input"][f], term["function"][f]
        if basis.categorical[j]:
            values *= 2 * ((positions[j] == function) - 1 / max(basis.functions[j], 2))
        elif function == L.RAMP:
            values *= np.clip((positions[j] / last - term["centre"][f]) / np.exp(term["log_width"][f]), -1, 1)
        else:
            values *= np.interp(positions[j], np.arange(last + 1), basis.tables[j, function])
    return values


def mixture(state, basis, positions):
    now = state["scalars"][0]
    components = state["components"][: now["component_count"]]

    def sums(terms):
        """One row per component, then the shared row."""
        rows = np.zeros((len(components) + 1, positions.shape[1]))
        for term in terms:
            rows[term["owner"]] += term["coefficient"] * term_values(term, basis, positions)
        return rows[:-1], rows[-1]

    own, trend = sums(state["trend"][: now["trend_count"]])
    gates, log_scale = sums(state["links"][: now["link_count"]])
    breaks = expit(gates + components["gate"][:, None])
    breaks[-1] = 1
    weights = breaks * np.vstack([np.ones(len(trend)), np.cumprod(1 - breaks[:-1], axis=0)])
    return weights, trend + own + components["mean"][:, None], np.exp(log_scale + components["log_scale"][:, None])


def _term(rng, basis, owner, order, shares, wiggles, ramp_share, freedom):
    """A term and its degree, or None if it is ill formed."""
    term, degree = np.zeros((), L.TERM), 0
    inputs = np.searchsorted(np.cumsum(shares[:-1]), rng.random(order))
    term["owner"], term["order"], term["spread"] = owner, order, freedom / rng.chisquare(freedom)
    for f, j in enumerate(inputs):
        if basis.categorical[j] or basis.functions[j] == 1:
            function, degree = rng.integers(basis.functions[j]), degree + 1
        elif rng.random() < ramp_share:
            function, degree = L.RAMP, degree + 2
            term["centre"][f], term["log_width"][f] = rng.random(), rng.uniform(*L.LOG_WIDTHS)
        else:
            function = rng.geometric(1 - wiggles[j]) - 1
            degree += function + 1
        if function >= basis.functions[j] or j in inputs[:f]:
            return None
        term["input"][f], term["function"][f] = j, function
    return term, degree


def _identity(term):
    return int(term["owner"]), frozenset(
        zip(*(term[n][: term["order"]] for n in ("input", "function", "centre")), strict=True)
    )


def _attempt(sampler, rng):
    prior, basis, spikes = sampler.prior, sampler.data.basis, sampler.data.spikes
    odds = prior.regime_odds ** np.arange(sampler.regimes)
    normals, inputs = 1 + np.searchsorted(np.cumsum(odds[:-1]) / odds.sum(), rng.random()), len(basis.functions)
    count, rate = spikes + normals, rng.exponential(prior.trend_terms)
    shares, wiggles = rng.dirichlet([prior.input_count] * inputs), rng.beta(*L.WIGGLE_COUNTS, inputs)
    orders, ramp_share = rng.dirichlet(L.ORDER_COUNTS), rng.beta(*L.RAMP_COUNTS)
    log_size, decay = rng.normal(L.LOG_SIZE, L.LOG_SIZE_SD), rng.normal(L.DECAY, L.DECAY_SD)
    owners = {
        "trend": [(L.SHARED, rate)] + [(k, prior.gate_terms) for k in range(spikes, count) if normals > 1],
        "links": [(L.SHARED, prior.scale_terms)] + [(k, prior.gate_terms) for k in range(count - 1)],
    }
    terms = {"trend": [], "links": []}
    for part, rates in owners.items():
        for owner in [owner for owner, mean in rates for _ in range(rng.poisson(mean))]:
            if part == "trend":
                order = 1 + np.searchsorted(np.cumsum(orders[:-1]), rng.random())
                shape, size, power = (wiggles, ramp_share, L.TERM_FREEDOM), np.exp(log_size), decay
            else:
                order, power = 1 + (rng.random() < L.LINK_PAIRS), 1
                size, freedom = (L.GATE_TERM_SD, L.GATE_FREEDOM) if owner >= 0 else (L.SCALE_TERM_SD, L.TERM_FREEDOM)
                shape = [L.LINK_WIGGLE] * inputs, 0, freedom
            if not (found := _term(rng, basis, owner, order, shares, *shape)):
                return None
            term, degree = found
            term["coefficient"] = rng.normal() * size * np.sqrt(term["spread"]) / degree**power
            terms[part].append(term)
        if len(set(map(_identity, terms[part]))) < len(terms[part]):
            return None
    state = sampler.blank(rng.choice(len(sampler.warps.shares), p=sampler.warps.shares))
    now, noise = state["scalars"], rng.gamma(L.NOISE_SHAPE) / L.NOISE_RATE
    now["trend_count"], now["link_count"], now["component_count"] = len(terms["trend"]), len(terms["links"]), count
    now["trend_rate"], now["log_size"], now["decay"], now["noise"] = rate, log_size, decay, noise
    now["ramp_share"], now["order_share"], state["input_shares"], state["wiggles"] = ramp_share, orders, shares, wiggles
    state["offset_scales"] = np.exp(rng.normal(L.LOG_OFFSET, L.LOG_OFFSET_SD, len(state["offsets"])))
    state["offsets"] = state["offset_scales"][:, None] * rng.standard_normal(state["offsets"].shape)
    for part, rows in terms.items():
        state[part][: len(rows)] = rows
    for k in range(count):
        log_scale = 0.5 * np.log(noise / rng.gamma(L.VARIANCE_SHAPE))
        state["components"][k] = rng.normal(0, L.MEAN_SD), log_scale, rng.normal(0, L.GATE_SD)
    return state


def prior_state(sampler, rng):
    """By rejection: the prior is conditioned on well-formed, distinct terms."""
    while (state := _attempt(sampler, rng)) is None:
        pass
    return state
