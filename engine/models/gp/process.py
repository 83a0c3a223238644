"""The process on some runs. It remembers the costly results that several chains, or several draws, would repeat."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Array, Arrays
from engine.models.gp.covariance import Covariance
from engine.models.gp.held_out import Kriging, beyond, leaving_out
from engine.models.gp.posterior import Posterior
from engine.models.gp.search import Mode, Search
from engine.models.gp.series import Series
from engine.models.gp.training import Training
from engine.recent import Recent

SAMPLED_RUNS, CLIMBED_RUNS, MOST_RUNS = 400, 1000, 2000


class Process:
    """Beyond `SAMPLED_RUNS`, the covariance is held at its mode, but for its size.

    A process on part of the runs follows the modes that were found on the `whole`.
    """

    def __init__(self, search: Search, training: Training, whole: Process | None = None) -> None:
        self.search, self.training, self.whole = search, training, whole or self
        self.is_held = len(training) > SAMPLED_RUNS
        self._found, self._modes, self._posteriors = Recent[Mode](8), Recent[Mode](4), Recent[Posterior](8)
        self._covariances, self._krigings, self._series = Recent[Covariance](3), Recent[Kriging](3), Recent[Series](4)

    def searching(self) -> Iterator[None]:
        """Search with no hint, in pieces."""
        modes = []
        for mode in () if () in self._found else self._search(()):
            modes.append(mode)
            yield
        self._found.get((), modes.pop)

    def _search(self, hinted: tuple[int, ...]) -> Iterator[Mode]:
        if hinted:
            return self.search.modes(self.training.first(CLIMBED_RUNS), np.array(hinted))
        return self.search.modes(self.training.first(SAMPLED_RUNS))

    def mode(self, hinted: tuple[int, ...] = ()) -> Mode:
        found = self.whole._found.get(hinted, lambda: list(self.whole._search(hinted))[-1])
        return self._modes.get(hinted, lambda: self.search.moved(found, self.training.first(CLIMBED_RUNS), steps=8))

    def posterior(self, warp: int, ridges: int, point: Arrays) -> Posterior:
        """Give the posterior at a point that `remember` described."""

        def build() -> Posterior:
            free = self.search.posterior(self.training, warp, ridges, point["parameters"])
            held = self._covariances.get(_name(free), lambda: _inverted(free.covariance)) if self.is_held else None
            return replace(free, latent=point["latent"], held=held, stretch=float(point["stretch"]))

        return self._posteriors.get(_bytes(point), build)

    def remember(self, now: Posterior) -> Arrays:
        point = {"parameters": now.theta, "stretch": np.array(float(now.stretch)), "latent": now.latent}
        self._posteriors.get(_bytes(point), lambda: now)
        return point

    def series(self, now: Posterior) -> Series:
        return self._series.get(_name(now), lambda: Series(now.covariance))

    def kriging(self, now: Posterior, places: Array, blocks: Array) -> Kriging:
        """Predict some of the whole's runs: from this part of them, or else each from the other `blocks`."""

        def build() -> Kriging:
            if self.whole is self:
                return leaving_out(now.covariance, places, blocks)
            joint = self.whole.training.part(np.append(self.training.rows, places))
            return beyond(now.covariance, Covariance(joint, now.layout, now.theta, now.floor))

        return self._krigings.get((_name(now), places.tobytes()), build)


def _bytes(point: Arrays) -> tuple[bytes, ...]:
    return tuple(point[name].tobytes() for name in ("parameters", "stretch", "latent"))


def _name(posterior: Posterior) -> bytes:
    """Name the covariance by its hyperparameters."""
    return posterior.theta[: posterior.layout.bends.start].tobytes()


def _inverted(covariance: Covariance) -> Covariance:
    """Invert now, while other threads wait, so that they do not each do it."""
    _ = covariance.inverted
    return covariance
