"""A simulated record against the direct double sum, and the figures of the thesis's scenario.

python benchmarks/ground_motion.py
"""

import math
import os
import time
from unittest.mock import patch

import numba
import numpy as np
from scipy.stats import differential_entropy

from engine.jobs import cores, finish
from engine.simulators.ground_motion import synthesis
from engine.simulators.ground_motion.runs import simulate
from engine.simulators.ground_motion.sampling import ParameterLaw
from engine.simulators.ground_motion.settings import GroundMotion

RECORDS, RUNS = 20, 10_000
SETTINGS = GroundMotion()


@numba.njit(fastmath=True)
def double_sum(white, omega, zeta, step, tolerance):
    """The filtered noise as it is defined, compiled."""
    noise, root = np.zeros(len(white)), math.sqrt(1 - zeta * zeta)
    for k in range(1, len(white)):
        total = squares = 0.0
        for i in range(k):
            turn = omega[i] * (k - i) * step
            response = omega[i] / root * math.exp(-zeta * turn) * math.sin(root * turn)
            total += response * white[i]
            squares += response * response
        noise[k] = total / math.sqrt(squares)
    return noise


def records(parameters):
    """Whole records (envelope, noise, low-cut and pulse), and the processor time for one."""
    random, started = np.random.default_rng(0), time.process_time()
    made = [synthesis.synthesise(values, SETTINGS, random)[0].acceleration for values in parameters]
    return made, (time.process_time() - started) / len(made)


def compare_records():
    drawn = ParameterLaw(SETTINGS, pulse=True).draw(RECORDS, np.random.default_rng(0))
    parameters = [{name: float(drawn[name][i]) for name in drawn} for i in range(RECORDS)]
    with patch.object(synthesis, "filtered_noise", double_sum):
        records(parameters[:1])
        expected, slow = records(parameters)
    error = max(np.abs(a - b).max() / np.abs(b).max() for a, b in zip(records(parameters)[0], expected, strict=True))
    assert error < 1e-4, error
    fast = records(parameters * 10)[1]
    print(f"One record: {1e3 * fast:.2f} ms, or {1e3 * slow:.0f} ms by the double sum: {slow / fast:.0f} times faster")
    print(f"Largest difference: {error:.0e} of the peak acceleration")


def peaks(runs, threads):
    with patch.dict(os.environ, STOCHSENSE_THREADS=str(threads)):
        started = time.perf_counter()
        values = finish(simulate(SETTINGS, runs))["peak_displacement"].values
    return values, runs / (time.perf_counter() - started)


def run_the_study():
    peaks(1, 1)
    (first, alone), (every, together) = peaks(RUNS // 10, 1), peaks(RUNS, cores())
    assert np.array_equal(first, every[: len(first)])
    entropy = differential_entropy(every)
    assert abs(entropy + 0.60) < 0.04, entropy
    print(f"{RUNS:,} runs: entropy {entropy:.3f} nats, mean {every.mean():.3f} m, deviation {every.std():.3f} m")
    print(f"Runs a second: {alone:.0f} on one core, {together:.0f} on {cores()}: {together / alone:.2f} times")


if __name__ == "__main__":
    compare_records()
    run_the_study()
