"""Numbers as people read them."""

import math
from typing import Self

from engine.estimates import Estimate
from engine.measures.catalogue import MEASURES


class Fixed(float):
    """A number on a scale of about one. It keeps every digit, but is shown to so many decimal `places`."""

    places: int

    def __new__(cls, value: float, places: int = 3) -> Self:
        (made := super().__new__(cls, value)).places = places
        return made


class Share(float):
    """A number from 0 to 1 that is shown as a percentage."""


_RARE = 0.3  # the threshold's scale under which three decimals would hide it


def number(value: float) -> str:
    """Write a number with three or four significant digits, and an exponent only if it is very small or very large."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "unbounded"
    if isinstance(value, Share):
        return percent(value)
    if isinstance(value, Fixed):
        form = f"z.{value.places}f"
    else:
        value, form = (float(f"{value:.4g}"), ",.0f") if 999.5 <= abs(value) < 1e7 else (value, "z.3g")
    digits, _, exponent = format(value, form).partition("e")
    return (f"{digits}e{int(exponent)}" if exponent else digits).replace("-", "−")


def measured(found: Estimate, key: str = "mi", scale: float = 1.0) -> list[float | None]:
    """An estimate and its interval's ends, marked to show no more than two digits of the interval's width.

    `scale` is the output's `threshold_scale`.
    """
    values, unit = [found.estimate, found.low, found.high], MEASURES[key].unit
    if unit == "output units":
        return values
    places = 5 if unit == "nats" and scale < _RARE else 3
    if found.low is not None and found.high is not None and 0 < (width := found.high - found.low) < math.inf:
        places = max(min(places, 1 - math.floor(math.log10(width))), 0)
    return [None if value is None else Fixed(value, places) for value in values]


def point(found: Estimate, key: str = "mi", scale: float = 1.0) -> str:
    if (value := measured(found, key, scale)[0]) is None:
        return "unbounded" if found.unbounded else "undefined"
    return number(value)


def reach(found: Estimate, key: str = "mi", scale: float = 1.0) -> str:
    """Write an estimate's interval, such as "0.25 to 0.38"; empty if there is none."""
    low, high = (None if end is None else number(end) for end in measured(found, key, scale)[1:])
    return f"{low} to {high}" if low and high else f"{low} or more" if low else ""


def interval(found: Estimate, key: str = "mi", scale: float = 1.0) -> str:
    """Write an estimate with its interval, such as "0.31 (0.25 to 0.38)"."""
    return f"{point(found, key, scale)} ({ends})" if (ends := reach(found, key, scale)) else point(found, key, scale)


def percent(share: float) -> str:
    """Write a share as a percentage, never rounded to none or all unless it is."""
    return "under 1%" if 0 < share <= 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def measure_label(key: str) -> str:
    measure = MEASURES[key]
    return f"{measure.name} ({measure.unit})" if measure.unit else measure.name
