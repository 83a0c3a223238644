"""The built-in simulators. Importing this list compiles nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Arrays
from engine.jobs import Job, Progress
from engine.runs.table import Column, Table
from engine.simulators import level_e, textbook
from engine.simulators.batches import check_request


@dataclass(frozen=True)
class Simulator:
    """An example that makes its own runs."""

    name: str
    title: str
    description: str
    usual_runs: int
    _simulate: Callable[[int, int], Job[Table]]

    def simulate(self, runs: int, seed: int = 0) -> Job[Table]:
        """Independent runs, with the columns' roles set."""
        check_request(runs, seed)
        return self._simulate(runs, seed)


def _at_once(model: Callable[[int, np.random.Generator], Arrays]) -> Callable[[int, int], Job[Table]]:
    def simulate(runs: int, seed: int) -> Job[Table]:
        yield Progress("Simulating", 0)
        drawn = model(runs, np.random.default_rng(seed))
        return Table(tuple(Column(name, drawn[name], "output" if name == "y" else "input") for name in drawn))

    return simulate


def _ground_motion(runs: int, seed: int) -> Job[Table]:
    from engine.simulators.ground_motion.runs import simulate
    from engine.simulators.ground_motion.settings import GroundMotion

    return simulate(GroundMotion(), runs, seed)


SIMULATORS: dict[str, Simulator] = {
    simulator.name: simulator
    for simulator in (
        Simulator(
            "mixture",
            "Two regimes",
            "One input moves the output from a narrow line to a wide curve, with two peaks in between. This is the "
            "mixture study of Huoh (2013); the exact mutual information is 0.890 nats.",
            500,
            _at_once(textbook.mixture),
        ),
        Simulator(
            "gaussian",
            "Signal and noise",
            "A normal input of variance 3 plus noise of variance 1. The exact mutual information is 0.693 nats.",
            300,
            _at_once(textbook.gaussian),
        ),
        Simulator(
            "normal-inverse-gamma",
            "Heavy tails",
            "A normal output whose mean and variance are the inputs, and span many orders of magnitude. The exact "
            "mutual information is 1.413 nats for the mean and 1.472 nats for the variance.",
            1000,
            _at_once(textbook.normal_inverse_gamma),
        ),
        Simulator(
            "ishigami",
            "Ishigami function",
            "A standard test with no noise. x1 and x2 move the output's mean, x3 changes only its spread, and x4 "
            "does nothing.",
            1000,
            _at_once(textbook.ishigami),
        ),
        Simulator(
            "ground-motion",
            "Near-fault ground motion",
            "The peak displacement of a yielding structure 10 km from a magnitude 6.5 earthquake, against five "
            "properties of the shaking. This repeats chapter 5 of Huoh (2013) with the later published calibration "
            "of Dabaghi and Der Kiureghian, not the 2011 calibration that the thesis used.",
            1000,
            _ground_motion,
        ),
        Simulator(
            "level-e",
            "Dose over time",
            "The dose from a nuclear waste repository over nine million years, against twelve properties of the "
            "waste, the rock and the stream. A Level-E-style example, not a verified copy of the OECD/NEA benchmark.",
            1000,
            level_e.simulate,
        ),
    )
}
