"""The pulse, the envelope, the noise, the filter and the oscillator, each on its own."""

import csv

import numpy as np
import pytest
from scipy import signal

from engine.simulators.ground_motion.accelerogram import ARIAS, GRAVITY, Accelerogram, read_at2
from engine.simulators.ground_motion.envelope import Envelope
from engine.simulators.ground_motion.kernels.noise import filtered_noise
from engine.simulators.ground_motion.pulse import Pulse
from engine.simulators.ground_motion.runs import shake
from engine.simulators.ground_motion.settings import Oscillator
from engine.simulators.ground_motion.synthesis import corner_frequency, filter_frequencies, low_cut


def test_the_pulse_has_its_check_values():
    pulse, times = Pulse(50, 2, 2.5, 1 / np.pi, 4), np.array([4, 4.5, 6.6])
    assert pulse.drift == pytest.approx(-1.6379, abs=1e-4)
    assert pulse.velocity(times) == pytest.approx([27.6703, -37.4633, 0], abs=1e-4)
    assert pulse.acceleration(times) == pytest.approx([-132.178, -61.4696, 0], abs=1e-3)


@pytest.mark.parametrize("gamma", [1, 2.3, 3.1])
def test_the_pulse_leaves_the_ground_where_it_was(gamma):
    pulse, times = Pulse(50, 2, gamma, 0.2, 4), np.arange(0, 8, 1e-3)
    record = Accelerogram(pulse.acceleration(times), 1e-3)
    np.testing.assert_allclose(record.velocity, pulse.velocity(times), atol=1e-3)
    assert abs(record.displacement[-1]) < 1e-3


@pytest.mark.parametrize(
    ("targets", "expected"),
    [((12, 14, 3.9, 5.7), (2.1516, 0.1082, 4.8923, 0.0375)), ((9, 15.2, 3.9, 5.5), (4.4321, 0.097, 4.0577, 0.0324))],
)
def test_the_envelope_has_its_check_values(targets, expected):
    fitted = Envelope.from_arrivals(*targets)
    for envelope in (fitted, Envelope.from_peak(targets[0], targets[1], targets[3], fitted.peak_time)):
        found = envelope.alpha, envelope.beta, envelope.peak_time, envelope.height / GRAVITY
        assert found == pytest.approx(expected, abs=1e-4, rel=1e-4)


@pytest.mark.parametrize(("t30", "possible"), [(5.7, True), (9, True), (3.5, False), (17, False)])
def test_the_energy_arrives_when_it_should(t30, possible):
    times = np.arange(0, 200, 1e-3)
    energy = ARIAS * 1e-3 * np.cumsum(Envelope.from_arrivals(12, 14, 3.9, t30).at(times) ** 2)
    early, middle, late = np.interp([0.05, 0.3, 0.95], energy / energy[-1], times)
    assert (energy[-1], early, late) == pytest.approx((12, 3.9, 17.9), rel=1e-3)
    assert (abs(middle - t30) < 0.01) == possible


def test_the_noise_has_its_check_values():
    found = filtered_noise(np.array([1, -1, 2, 0.5, 0]), np.arange(10.0, 15), 0.2, 0.05, 1e-6)
    assert found == pytest.approx([0, 1, 0.2055, 0.9319, 1.2809], abs=1e-4)


@pytest.mark.parametrize(("zeta", "count"), [(0.01, 600), (0.3, 601), (0.7, 602), (1 - 1e-9, 603)])
@pytest.mark.parametrize(("tolerance", "error"), [(1e-14, 1e-9), (1e-6, 2e-4)])  # critical damping has a longer tail
def test_the_noise_equals_the_double_sum(zeta, count, tolerance, error):
    white, omega = np.random.default_rng(0).standard_normal(count), np.linspace(90, -10, count).clip(2, 70)
    lag, root = 0.01 * np.subtract.outer(np.arange(count), np.arange(count)).clip(0)[1:], np.sqrt(1 - zeta**2)
    responses = omega / root * np.exp(-zeta * omega * lag) * np.sin(omega * root * lag)
    expected = responses @ white / np.linalg.norm(responses, axis=1)
    np.testing.assert_allclose(filtered_noise(white, omega, zeta, 0.01, tolerance), [0, *expected], atol=error)


def test_the_frequency_is_anchored_held_and_floored():
    envelope = Envelope.from_arrivals(12, 14, 3.9, 5.7)
    times = np.array([0, envelope.time_of(0.01), 5.7, 6.7, 100])
    first, held, *rest = filter_frequencies(times, envelope, 4, -0.5, 0.3) / (2 * np.pi)
    assert first == held > 4
    assert rest == pytest.approx([4, 3.5, 0.3])


def test_the_low_cut_has_a_butterworth_gain_and_no_delay():
    assert corner_frequency(6.5) == pytest.approx(0.1456, abs=1e-4)
    gain = np.fft.rfft(low_cut(signal.unit_impulse(1001), 0.5, 0.02))
    butterworth = signal.freqs(*signal.butter(4, 0.5, "highpass", analog=True), np.fft.rfftfreq(1001, 0.02))[1]
    np.testing.assert_allclose(gain, np.abs(butterworth), atol=1e-12)


def test_an_elastic_oscillator_agrees_with_scipy():
    times = np.arange(0, 10, 0.002)
    ground = 300 * np.sin(5 * times) * np.exp(-times / 3)
    expected = signal.lsim(([-0.01], [1, 0.1 * np.pi, np.pi**2]), ground, times)[1]
    found = shake(Oscillator(yield_displacement=1e9), Accelerogram(ground, 0.002)).displacement
    np.testing.assert_allclose(found, expected, atol=2e-5)


def test_the_oscillator_matches_opensees(shared):
    folder = shared / "data" / "records"
    cases = list(csv.DictReader((folder / "oscillator-reference.csv").read_text().splitlines()))
    assert len(cases) == 28
    for case in cases:
        oscillator = Oscillator(
            period=case["period_s"],
            damping=case["damping"],
            yield_displacement=min(float(case["yield_disp_m"]), 1e9),
            hardening=case["hardening_ratio"],
        )
        response = shake(oscillator, read_at2(folder / case["record"]))
        expected = float(case["peak_disp_m"]), float(case["final_disp_m"])
        assert (response.peak_displacement, response.displacement[-1]) == pytest.approx(expected, abs=1e-7)
