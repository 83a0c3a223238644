"""The built-in simulators. Importing this list loads none of them."""

from __future__ import annotations  # so that `inspect.signature` needs none of the names that are not imported

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from engine.jobs import Job

if TYPE_CHECKING:
    from engine.inputs.declared import Declared
    from engine.runs.table import Table


class _Model(Protocol):
    def declared_inputs(self) -> Declared: ...

    def simulate(self, runs: int, seed: int) -> Job[Table]: ...


@dataclass(frozen=True)
class Simulator:
    """An example that makes its own runs."""

    name: str
    title: str
    description: str
    usual_runs: int

    @property
    def declared(self) -> Declared:
        """The inputs' true distribution. Empty where a `Declared` cannot state it."""
        return _load(self.name).declared_inputs()

    def simulate(self, runs: int, seed: int = 0) -> Job[Table]:
        """Make independent runs.

        Parameters
        ----------
        runs
            How many, from 1 to 1,000,000.
        seed
            The same seed gives the same runs.

        Returns
        -------
        Job[Table]
            A job that ends in the runs, with the columns' roles set.
        """
        from engine.simulators.batches import check_request

        check_request(runs, seed)
        return (yield from _load(self.name).simulate(runs, seed))


def _load(name: str) -> _Model:
    if name == "ground-motion":
        from engine.simulators.ground_motion import chapter5

        return chapter5
    if name == "level-e":
        from engine.simulators import level_e

        return level_e
    from engine.simulators.textbook import MODELS

    return MODELS[name]


SIMULATORS: dict[str, Simulator] = {
    simulator.name: simulator
    for simulator in (
        Simulator(
            "mixture",
            "Two regimes",
            "One input moves the output from a narrow line to a wide curve, with two peaks in between. This is the "
            "mixture study of Huoh (2013); the exact mutual information is 0.890 nats.",
            500,
        ),
        Simulator(
            "gaussian",
            "Signal and noise",
            "A normal input of variance 3 plus noise of variance 1. The exact mutual information is 0.693 nats.",
            300,
        ),
        Simulator(
            "normal-inverse-gamma",
            "Heavy tails",
            "A normal output whose mean and variance are the inputs, and span many orders of magnitude. The exact "
            "mutual information is 1.413 nats for the mean and 1.472 nats for the variance.",
            1000,
        ),
        Simulator(
            "ishigami",
            "Ishigami function",
            "A standard test with no noise. x1 and x2 move the output's mean, x3 changes only its spread, and x4 "
            "does nothing.",
            1000,
        ),
        Simulator(
            "ground-motion",
            "Near-fault ground motion",
            "The peak displacement of a yielding structure 10 km from a magnitude 6.5 earthquake, against five "
            "properties of the shaking. This repeats chapter 5 of Huoh (2013) with the later published calibration "
            "of Dabaghi and Der Kiureghian, not the 2011 calibration that the thesis used.",
            1000,
        ),
        Simulator(
            "level-e",
            "Dose over time",
            "The dose from a nuclear waste repository over nine million years, against twelve properties of the "
            "waste, the rock and the stream. A Level-E-style example, not a verified copy of the OECD/NEA benchmark.",
            1000,
        ),
    )
}
