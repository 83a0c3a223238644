"""The modulating function: a power-law rise to a peak, then an exponential decay."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.simulators.ground_motion.accelerogram import ARIAS
from engine.simulators.ground_motion.kernels.arrival import arrival, shape_from_arrivals, shape_from_peak


@dataclass(frozen=True)
class Envelope:
    """The function that modulates the noise.

    q(t) = height·(t/peak_time)^alpha up to the peak, and height·exp(−beta·(t − peak_time)) after it.
    """

    intensity: float  # expected Arias intensity, cm/s
    rise: float  # 1 / (2·alpha + 1)
    early_share: float  # of the energy, before the peak
    peak_time: float

    @classmethod
    def from_arrivals(cls, intensity: float, duration: float, t5: float, t30: float) -> Envelope:
        """Make the envelope from the published parameters: Ia, D5_95, D0_5 and D0_30."""
        return cls(intensity, *shape_from_arrivals(t5, t30, duration))

    @classmethod
    def from_peak(cls, intensity: float, duration: float, t30: float, peak_time: float) -> Envelope:
        """Make the envelope from the parameters of Huoh (2013): Ia, D5_95, t30 and t_max,r."""
        return cls(intensity, *shape_from_peak(peak_time, t30, duration), peak_time)

    @property
    def alpha(self) -> float:
        return (1 / self.rise - 1) / 2

    @property
    def beta(self) -> float:
        return self.early_share / (2 * self.rise * self.peak_time * (1 - self.early_share))

    @property
    def height(self) -> float:
        """The value of q at its peak, in cm/s²."""
        return math.sqrt(self.intensity * self.early_share / (ARIAS * self.rise * self.peak_time))

    def time_of(self, share: float) -> float:
        """When this share of the energy has arrived."""
        return self.peak_time * arrival(share, self.rise, self.early_share)

    def at(self, times: Array) -> Array:
        """q at ascending times."""
        rising, falling = np.split(times, [np.searchsorted(times, self.peak_time)])
        shape = (rising / self.peak_time) ** self.alpha, np.exp(-self.beta * (falling - self.peak_time))
        return self.height * np.concatenate(shape)
