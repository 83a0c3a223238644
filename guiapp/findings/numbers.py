"""Numbers as people read them."""

import math

from engine.result import Estimate


def number(value: float) -> str:
    """Three significant digits, with an exponent only for the very small and the very large."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "unbounded"
    return (f"{value:,.0f}" if 999.5 <= abs(value) < 1e7 else f"{value:.3g}").replace("-", "−")


def point(found: Estimate) -> str:
    if found.estimate is None:
        return "unbounded" if found.unbounded else "undefined"
    return number(found.estimate)


def interval(found: Estimate) -> str:
    """Such as "0.31 (0.25 to 0.38)"."""
    if found.estimate is None or found.low is None or found.high is None:
        return point(found)
    return f"{point(found)} ({number(found.low)} to {number(found.high)})"


def percent(share: float) -> str:
    """Never rounded to none or all, unless it is."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"
