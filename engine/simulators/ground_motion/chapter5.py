"""The study of Huoh (2013), chapter 5, as the catalogue uses it."""

from engine.inputs.declared import Declared
from engine.jobs import Job
from engine.runs.table import Table
from engine.simulators.ground_motion import declared
from engine.simulators.ground_motion.runs import simulate as simulate_study
from engine.simulators.ground_motion.settings import GroundMotion


def declared_inputs() -> Declared:
    return declared.declared_inputs(GroundMotion())


def simulate(runs: int, seed: int) -> Job[Table]:
    return simulate_study(GroundMotion(), runs, seed)
