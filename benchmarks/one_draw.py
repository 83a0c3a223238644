"""MI from one posterior draw, against 2,000 samples through scikit-learn's KSG: python benchmarks/one_draw.py

Our time is a coarse integration plus its share of the fine ones. Noise is the root mean square error over the draws
and inputs, against each draw's own fine integration.
"""

import numpy as np
from sklearn.feature_selection import mutual_info_regression
from timing import least_seconds

from engine import MEASURES, analyze
from engine.exploring.fitted import fitted
from engine.fitting.fit import stack
from engine.inputs.declared import Declared
from engine.inputs.families import Uniform
from engine.measures.posterior.correction import Check
from engine.measures.posterior.integration import SAMPLED_POINTS, Integrator

FINE_SHARE = 8 / 256  # of the draws, in a fit of one round

rng = np.random.default_rng(0)
x = rng.uniform(-1, 1, (5, 500))
y = np.sin(2.5 * x[0]) + x[1] * (1 + x[2]) + 0.6 * np.tanh(2 * x[3]) + 0.4 * np.exp(0.6 * x[4]) * rng.normal(size=500)
runs = dict(zip("abcde", x, strict=True))
declared = Declared(marginals=dict.fromkeys(runs, Uniform(low=-1, high=1)))
model = fitted(analyze(runs | {"y": y}, "y", distributions=declared), "y")
laws = [model.fit.law(draw) for draw in model.fit.spaced_draws(32)]
integrator = Integrator(model.problem.inputs, [MEASURES["mi"]], model.fit.order, seed=0)


def sampled(law):
    points = rng.uniform(-1, 1, (SAMPLED_POINTS, 5))
    return mutual_info_regression(points, law.sample(points, rng), random_state=0)


coarse = [integrator.coarse(law, [number]) for number, law in enumerate(laws)]
fine = [integrator.fine(law, [number], coarse[number])[0] for number, law in enumerate(laws)]
exact = np.array([figures["mi"] for figures in fine[8:]])
checks = [Check(0, *pair) for pair in zip(coarse[:8], fine, strict=False)]
ours = integrator.corrected(stack([coarse[8:]]), np.zeros((1, len(exact)), int), checks)["mi"][0]
our_noise, their_noise = (np.sqrt(np.mean((each - exact) ** 2)) for each in (ours, [sampled(law) for law in laws[8:]]))

our_time = least_seconds(lambda: [integrator.coarse(law, [0]) for law in laws], 5) / len(laws)
our_time += FINE_SHARE * least_seconds(lambda: integrator.fine(laws[0], [0], coarse[0]), 5)
their_time = least_seconds(lambda: sampled(laws[0]), 10)
print(f"Time: {our_time * 1e3:.2f} ms against {their_time * 1e3:.1f} ms; {their_time / our_time:.1f} times faster")
print(f"Noise: {our_noise:.4f} nats against {their_noise:.4f}; ratio {our_noise / their_noise:.2f}")
