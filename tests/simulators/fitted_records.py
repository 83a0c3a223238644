import numpy as np

from engine.runs.table import Column, Table
from engine.simulators.ground_motion.parameters import needed
from engine.simulators.ground_motion.sampling import ParameterLaw
from engine.simulators.ground_motion.scenario import Scenario
from engine.simulators.ground_motion.settings import GroundMotion


def table_of(columns):
    return Table(tuple(Column(name, np.array(values, float)) for name, values in columns.items()))


def fitted_records(count):
    """Scenarios, and a draw of the published model at each."""
    random, rows = np.random.default_rng(0), []
    for fault in random.integers(2, size=count):
        fields = "magnitude", "distance", "vs30", "directivity_length", "directivity_angle"
        place = dict(zip(fields, random.uniform([5.8, 1, 200, 2, 0], [7.5, 30, 900, 80, 90]), strict=True))
        scenario = Scenario(fault=("strike-slip", "reverse")[fault], depth=2, **place)
        drawn = ParameterLaw(GroundMotion(scenario=scenario), True).draw(1, random)
        rows.append({"fault": fault, **place} | {name: drawn[name][0] for name in needed(True, False)})
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
