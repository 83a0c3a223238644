"""Evenly spread points in the unit cube."""

from functools import cache

import numpy as np

from engine.arrays import Array

GOLDEN = (5**0.5 - 1) / 2  # its multiples fill the unit interval evenly, and in no cycle
_WEIGHT = 4.0  # in the lattice search, of an interaction relative to one with an input fewer


def sobol_points(count: int, dimensions: int, rng: np.random.Generator) -> Array:
    """Make the first points of a scrambled Sobol sequence.

    Parameters
    ----------
    count
        How many points. Powers of two are best.
    dimensions
        How many coordinates each has.
    rng
        The source of the scrambling.

    Returns
    -------
    Array
        Of shape (count, dimensions), strictly inside the unit cube.
    """
    from scipy.stats import qmc

    return qmc.Sobol(dimensions, bits=30, rng=rng).random_base2((count - 1).bit_length())[:count] + 2.0**-31


def latin_points(count: int, dimensions: int, rng: np.random.Generator) -> Array:
    """A Latin hypercube: each input has one point in each of `count` equal intervals."""
    strata = rng.permuted(np.tile(np.arange(count), (dimensions, 1)), axis=1).T
    return (strata + rng.random((count, dimensions))) / count


def lattice_points(count: int, dimensions: int, rng: np.random.Generator) -> Array:
    """A randomly shifted rank-1 lattice, folded by the tent map so that integrands need not be periodic.

    It serves in place of Sobol points without the cost of importing scipy.stats. `count` is a power of two.
    """
    if count < 4 or count & (count - 1):
        raise ValueError("A lattice has 4, 8, 16, ... points.")
    points = np.outer(_generator(count, dimensions), np.arange(count)) & (count - 1)
    shifted = points / count + rng.random((dimensions, 1))
    return abs(2 * (shifted - (shifted >= 1)) - 1).T


@cache
def _generator(count: int, dimensions: int) -> tuple[int, ...]:
    """Choose each component in turn to minimise the worst-case error (Nuyens and Cools's fast search).

    The odd residues are ± the powers of 5, so one circular correlation for each power of two scores them all.
    """
    powers = np.array([pow(5, k, count) for k in range(count // 4)])
    orbits = [(powers[: len(powers) >> level] << level) % count for level in range(len(powers).bit_length())]
    steps = np.arange(count)
    bernoulli = (steps / count) ** 2 - steps / count + 1 / 6
    spectra = [np.fft.rfft(bernoulli[orbit]) for orbit in orbits]
    weight, product, chosen = min(_WEIGHT, 4 * _WEIGHT / dimensions), np.ones(count), []
    for _ in range(dimensions):
        errors = np.zeros(len(powers))
        for orbit, spectrum in zip(orbits, spectra, strict=True):
            by_orbit = errors.reshape(-1, len(orbit))
            by_orbit += np.fft.irfft(spectrum * np.fft.rfft(product[orbit]).conj(), len(orbit))
        chosen.append(int(powers[np.argmax(errors < errors.min() + 1e-9)]))  # rounding must not decide ties
        product *= 1 + weight * bernoulli[steps * chosen[-1] & (count - 1)]
    return tuple(chosen)
