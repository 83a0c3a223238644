"""The random parameters of a ground motion."""

import math
from typing import NamedTuple

SECOND = "_2"  # the suffix of the second horizontal component's parameters


class Meaning(NamedTuple):
    """What a parameter is, and the values that make sense for it."""

    title: str
    unit: str
    low: float = 0.0
    high: float = math.inf


PULSE = {
    "Vp": Meaning("Pulse amplitude", "cm/s"),
    "Tp": Meaning("Pulse period", "s"),
    "gamma": Meaning("Pulse length in periods", ""),
    "nu_over_pi": Meaning("Pulse phase over π", "", 0, 2),
    "D0_max_p": Meaning("Time of the pulse's middle", "s"),
}
NOISE = {
    "Ia": Meaning("Arias intensity without the pulse", "cm/s"),
    "D5_95": Meaning("Time from 5% to 95% of the intensity", "s"),
    "D0_5": Meaning("Time to 5% of the intensity", "s"),
    "D0_30": Meaning("Time to 30% of the intensity", "s"),
    "t_max_r": Meaning("Time of the envelope's peak", "s"),  # in place of D0_5, in the model of Huoh (2013)
    "f_mid": Meaning("Filter frequency", "Hz"),
    "f_slope": Meaning("Drift of the filter frequency", "Hz/s", -math.inf),
    "zeta": Meaning("Filter damping", "", 0, 1),
}
PARAMETERS = (
    PULSE
    | NOISE
    | {name + SECOND: meaning._replace(title=f"{meaning.title}, second component") for name, meaning in NOISE.items()}
)


def needed(pulse: bool, with_peak_time: bool, components: int = 1) -> list[str]:
    """The parameters that make up one kind of motion."""
    noise = [name for name in NOISE if name != ("D0_5" if with_peak_time else "t_max_r")]
    return [*(PULSE if pulse else ()), *(name + suffix for suffix in ("", SECOND)[:components] for name in noise)]
