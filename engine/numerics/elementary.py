"""Elementary functions written in plain arithmetic, so that loops over them vectorise; calls to libm do not."""

import numpy as np

from engine.numerics.compiler import exact_step

_LN2 = float(np.log(2))
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
_ROOT_HALF_BITS = int(np.float64(np.sqrt(0.5)).view(np.int64))
_A1, _A2, _A3, _A4, _A5, _A6 = np.array(
    [0.0498673470, 0.0211410061, 0.0032776263, 0.0000380036, 0.0000488906, 0.0000053830], np.float32
)
_ONE, _HALF, _FAR = np.array([1, 0.5, 6], np.float32)


@exact_step
def exp(x: float) -> float:
    """e**x to a relative 1e-11, with x held within ±300."""
    x = x if x > -300.0 else -300.0
    x = x if x < 300.0 else 300.0
    rounded = x * (1 / _LN2) + _ROUNDER
    r = x - (rounded - _ROUNDER) * _LN2
    tail = 1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880))))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * tail))))
    return series * float(np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64))


@exact_step
def log(x: float) -> float:
    """The logarithm of a positive normal number, to an absolute 1e-10."""
    bits = np.float64(x).view(np.int64)
    biased = np.uint64(bits - _ROOT_HALF_BITS + (1023 << 52)) >> np.uint64(52)
    mantissa = np.int64(bits - ((np.int64(biased) - 1023) << 52)).view(np.float64)
    power = np.uint64(biased | np.uint64(0x4330000000000000)).view(np.float64) - (2.0**52 + 1023)
    s = (mantissa - 1) / (mantissa + 1)
    q = s * s
    return power * _LN2 + s * (2 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7 + q * (2 / 9 + q * (2 / 11))))))


@exact_step
def normal_cdf32(z: np.float32) -> np.float32:
    """The standard normal distribution function in single precision (Abramowitz and Stegun 26.2.19)."""
    x = abs(z)
    x = x if x < _FAR else _FAR
    base = _ONE + x * (_A1 + x * (_A2 + x * (_A3 + x * (_A4 + x * (_A5 + x * _A6)))))
    base *= base
    base *= base
    base *= base
    tail = _HALF / (base * base)
    return _ONE - tail if z > 0 else tail
