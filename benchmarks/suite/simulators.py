"""Small stochastic simulators of the kinds that engineers have. truth.json holds their sensitivities.

Each simulator maps a random generator and a table of inputs, one run per row, to one output per run.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Sampler = Callable[[np.random.Generator, int], np.ndarray]
Simulator = Callable[[np.random.Generator, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Case:
    inputs: Sampler
    simulate: Simulator
    inert: tuple[int, ...] = ()  # inputs that are exactly independent of the output
    text: tuple[int, ...] = ()  # inputs that are category codes
    replicates: int = 1

    def draw(self, rng: np.random.Generator, runs: int) -> tuple[np.ndarray, np.ndarray]:
        x = np.repeat(self.inputs(rng, runs // self.replicates), self.replicates, axis=0)
        return x, self.simulate(rng, x)


def independent(*columns: Sampler) -> Sampler:
    return lambda rng, n: np.column_stack([column(rng, n) for column in columns]).astype(float)


def uniform(low: float, high: float) -> Sampler:
    return lambda rng, n: rng.uniform(low, high, n)


def log_uniform(low: float, high: float) -> Sampler:
    return lambda rng, n: np.exp(rng.uniform(np.log(low), np.log(high), n))


def normal(mean: float, sd: float) -> Sampler:
    return lambda rng, n: rng.normal(mean, sd, n)


def log_normal(median: float, log_sd: float) -> Sampler:
    return lambda rng, n: rng.lognormal(np.log(median), log_sd, n)


def choice(*values: float, p: tuple[float, ...] | None = None) -> Sampler:
    return lambda rng, n: rng.choice(values, n, p=p)


def scatter(rng: np.random.Generator, log_sd: float | np.ndarray, n: int) -> np.ndarray:
    """A log-normal factor with median 1."""
    return np.exp(log_sd * rng.standard_normal(n))


def queue(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Mean time in the system of the first 30 jobs at one machine, by Lindley's recursion."""
    arrival_rate, service_time, variability, backlog, _ = x.T
    wait, total = backlog.copy(), np.zeros(len(x))
    for _job in range(30):
        stay = wait + service_time * scatter(rng, variability, len(x))
        total += stay
        wait = np.maximum(0, stay - rng.standard_exponential(len(x)) / arrival_rate)
    return total / 30


def fatigue(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Cycles to failure by Basquin's law with Goodman's correction. Tests stop at two million cycles."""
    amplitude, mean_stress, strength, notch, _ = x.T
    stress = notch * amplitude / (1 - mean_stress / strength)
    return np.minimum(2e6, 1e6 * (0.45 * strength / stress) ** 7 * scatter(rng, 0.7, len(x)))


def defects(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """An overdispersed count of defects per wafer, lowest at the best process temperature."""
    temperature, particles, speed, tool, _ = x.T
    rate = 0.8 * particles**0.8 * np.exp(((temperature - 405) / 22) ** 2 + 0.4 * speed)
    return rng.poisson(rate * np.array([1, 0.8, 2])[tool.astype(int)] * rng.gamma(8, 1 / 8, len(x))).astype(float)


def drop_test(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """1 if a dropped casing cracks. It lands at a random angle, and is brittle in the cold."""
    height, thickness, temperature, mass, _ = x.T
    demand = mass * height * (0.6 + 0.4 * np.sin(rng.uniform(0, np.pi, len(x))))
    capacity = 0.3 * thickness**2 * (1 + 0.35 * np.tanh(temperature / 10)) * scatter(rng, 0.2, len(x))
    return (demand > capacity).astype(float)


def ceramic(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Weakest-link strength: Weibull scatter, whose modulus is itself an input, and a size effect."""
    volume, flaw_size, toughness, modulus, _ = x.T
    return toughness / np.sqrt(np.pi * flaw_size) * (rng.standard_exponential(len(x)) / volume) ** (1 / modulus)


def buckling(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Deflection of an imperfect arch, which grows towards the critical load and then snaps through."""
    load, thickness, span, imperfection, _ = x.T
    flaw = imperfection * scatter(rng, 0.4, len(x))
    ratio = load / (1.6 * thickness**3 / span**2 * (1 - 0.8 * flaw ** (2 / 3)))
    snapped = span * (2 + 0.3 * ratio) * scatter(rng, 0.08, len(x))
    return np.where(ratio < 1, flaw / (1.05 - np.minimum(ratio, 1)), snapped)


def resonance(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Steady amplitude of a machine on a mount whose stiffness varies from build to build."""
    frequency, stiffness, damping, force = x.T
    built = stiffness * scatter(rng, 0.08, len(x))
    tuning = frequency / np.sqrt(built)
    return force / built / np.hypot(1 - tuning**2, 2 * damping * tuning) * scatter(rng, 0.15, len(x))


def borehole(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Water flow through a borehole between two aquifers, with noise that grows with the flow."""
    radius, reach, upper, upper_head, lower, lower_head, length, conductivity = x.T
    spread = np.log(reach / radius)
    resistance = spread * (1 + 2 * length * upper / (spread * radius**2 * conductivity) + upper / lower)
    flow = 2 * np.pi * upper * (upper_head - lower_head) / resistance
    return flow + (2 + 0.06 * flow) * rng.standard_normal(len(x))


def inventory(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Cost of twelve weeks under one of three policies: top up weekly, reorder when low, or a standing order."""
    demand, target, penalty, policy, _ = x.T
    stock, cost = target.copy(), np.zeros(len(x))
    for _week in range(12):
        stock -= demand * scatter(rng, 0.35, len(x))
        cost += np.where(stock > 0, stock, -penalty * stock)
        stock = np.maximum(stock, 0)
        order = np.where(policy == 2, 18, (target - stock) * ((policy == 0) | (stock < 0.4 * target)))
        cost += 25 * (order > 0)
        stock += order
    return cost


def losses(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """The worst loss of a year with a Poisson number of Pareto events, less a deductible: often 0, sometimes huge.

    The variance barely exists, so the stored first-order effects are rough; MI and delta are not affected.
    """
    rate, exposure, tail, deductible, _ = x.T
    worst = exposure * np.maximum((rate / rng.standard_exponential(len(x))) ** (1 / tail) - 1, 0)
    return np.maximum(worst - deductible, 0)


def screening(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Yield of a reaction with twenty settings, of which four matter. A few runs are disturbed."""
    rate = np.exp(2.2 * x[:, 2] - 1.5) * (0.4 + x[:, 7])
    conversion = -np.expm1(-rate * (0.5 + 2 * x[:, 11]))
    return 100 * conversion * (1 - 1.6 * (x[:, 16] - 0.4) ** 2) + 3 * rng.standard_t(4, len(x))


def correlated_loads(rng: np.random.Generator, n: int) -> np.ndarray:
    """Wind, wave and current are correlated; the stiffness and the last input are not."""
    correlation = np.eye(5)
    correlation[:3, :3] = [[1, 0.7, 0.3], [0.7, 1, 0.45], [0.3, 0.45, 1]]
    scores = rng.standard_normal((n, 5)) @ np.linalg.cholesky(correlation).T
    return [18, 4, 0.8, 60, 12] * np.exp([0.22, 0.3, 0.35, 0.17, 0.25] * scores)


def mooring(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Largest offset of a moored platform in a storm: a steady part and a Gumbel extreme."""
    wind, wave, current, stiffness, _ = x.T
    return (0.3 * wind**2 + 90 * current**2 + 6 * wave**1.5 * (3 + rng.gumbel(0, 0.7, len(x)))) / stiffness


def two_soils(rng: np.random.Generator, n: int) -> np.ndarray:
    return np.where(rng.random(n) < 0.35, 12, 40) * scatter(rng, 0.2, n)


def corrosion(rng: np.random.Generator, x: np.ndarray) -> np.ndarray:
    """Deepest pit in a buried pipe, which starts to grow when its coating fails."""
    age, resistivity, moisture, chloride, coating_life, _ = x.T
    exposed = np.maximum(age - coating_life * rng.weibull(3, len(x)), 0.5)
    rate = 3 * (0.25 + moisture) * (1 + 0.5 * np.log1p(chloride)) / np.sqrt(resistivity)
    return rate * exposed**0.6 * rng.gamma(25, 1 / 25, len(x))


CASES = {
    "queue": Case(
        independent(uniform(0.4, 1), uniform(0.5, 1.1), uniform(0.1, 0.8), uniform(0, 4), uniform(15, 30)),
        queue,
        inert=(4,),
        replicates=3,
    ),
    "fatigue": Case(
        independent(uniform(120, 260), uniform(0, 150), normal(620, 35), uniform(1, 1.5), normal(21, 3)),
        fatigue,
        inert=(4,),
    ),
    "defects": Case(
        independent(uniform(380, 430), log_normal(1.5, 0.55), uniform(-1, 1), choice(0, 1, 2), choice(0, 1)),
        defects,
        inert=(4,),
        text=(3, 4),
    ),
    "drop_test": Case(
        independent(uniform(0.5, 2), uniform(1.2, 2.6), uniform(-20, 40), normal(0.9, 0.08), uniform(20, 90)),
        drop_test,
        inert=(4,),
    ),
    "ceramic": Case(
        independent(
            log_uniform(0.1, 1e3), log_uniform(2e-5, 2e-4), normal(4, 0.35), uniform(5, 20), log_uniform(1, 50)
        ),
        ceramic,
        inert=(4,),
    ),
    "buckling": Case(
        independent(uniform(0.3, 1.5), normal(1, 0.06), uniform(0.9, 1.1), uniform(0.02, 0.12), uniform(0, 40)),
        buckling,
        inert=(4,),
    ),
    "resonance": Case(
        independent(uniform(0.5, 1.6), uniform(0.8, 1.25), log_uniform(0.02, 0.2), uniform(0.6, 1.4)), resonance
    ),
    "borehole": Case(
        independent(
            normal(0.1, 0.0162),
            log_normal(2230, 1.0),
            uniform(63_070, 115_600),
            uniform(990, 1110),
            uniform(63.1, 116),
            uniform(700, 820),
            uniform(1120, 1680),
            uniform(9855, 12_045),
        ),
        borehole,
    ),
    "inventory": Case(
        independent(
            uniform(12, 28), uniform(25, 70), choice(2, 5, 10), choice(0, 1, 2, p=(0.5, 0.3, 0.2)), uniform(0, 1)
        ),
        inventory,
        inert=(4,),
        text=(3,),
    ),
    "losses": Case(
        independent(log_uniform(1, 30), log_normal(10, 0.7), uniform(2.2, 4), uniform(0, 6), normal(0.03, 0.01)),
        losses,
        inert=(4,),
    ),
    "screening": Case(
        independent(*[uniform(0, 1)] * 20), screening, inert=tuple(j for j in range(20) if j not in (2, 7, 11, 16))
    ),
    "mooring": Case(correlated_loads, mooring, inert=(4,)),
    "corrosion": Case(
        independent(
            lambda rng, n: rng.triangular(10, 45, 55, n),
            two_soils,
            lambda rng, n: rng.beta(2, 4, n),
            lambda rng, n: rng.gamma(1.2, 2, n),
            lambda rng, n: 12 * rng.weibull(2.5, n),
            lambda rng, n: rng.gumbel(5, 1, n),
        ),
        corrosion,
        inert=(5,),
    ),
}
