"""Our own readers, on seeded mutations of sound files: each gives a value or an InputError, and nothing else."""

import random
import re
from importlib.resources import files

import numpy as np
import pytest
import tomli_w

from engine.errors import InputError
from engine.files import read_toml
from engine.inputs.declared import read_declared
from engine.inputs.design import make_design
from engine.jobs import finish
from engine.runs.table import Column, Table
from engine.simulators.external.driver import Execution, run_design
from engine.simulators.ground_motion.accelerogram import read_at2
from engine.simulators.ground_motion.calibration import read_calibration
from engine.study import Settings

VALUE = re.compile(rb'-?\d*\.?\d+(?:[eE][-+]?\d+)?|"[^"\n]*"|true|false|\{[^{}]*\}|\[[^][]*\]')
ODD = b'0 -1 1e308 1e-320 nan inf NaN null true "" "x" [] [[]] [1,"a"] {} {a=1} {"a":"b"} 2001-01-01'.split()
ODD += [b"9" * 400, b"9" * 5000, b"[" * 3000]
DISTRIBUTIONS = b"""
[wind]
family = "weibull"
shape = 2
scale = 9
maximum = 30
correlation = { wave = 0.7 }
[wave]
family = "log-normal"
median = 2.5
log_sd = 0.4
[depth]
family = "uniform"
low = 1
high = 2
"""
RECORD = b"PEER\nA test\nACCELERATION TIME SERIES IN UNITS OF G\nNPTS= 4, DT= .0100 SEC\n .1E-02 -.2E-02\n .3E-02 0\n"


def mutations(sound, count=400):
    chance = random.Random(0)
    values = [match.span() for match in VALUE.finditer(sound)]
    for _ in range(count):
        if chance.random() < 0.7:
            (start, end), new = chance.choice(values), chance.choice(ODD)
        else:
            start, new = chance.randrange(len(sound)), chance.randbytes(chance.randrange(3))
            end = start + chance.choice([0, 1, 5, len(sound)])
        yield sound[:start] + new + sound[end:]


def fuzz(path, sound, read):
    path.write_bytes(sound)
    read(path)
    messages = []
    for contents in mutations(sound):
        path.write_bytes(contents)
        try:
            read(path)
        except InputError as error:
            messages.append(str(error))
        assert path.read_bytes() == contents
    assert len(messages) > 100


def test_distributions(tmp_path):
    def read(path):
        design = make_design(read_declared(path), 8)
        assert all(np.isfinite(column.values).all() for column in design.columns)

    fuzz(tmp_path / "inputs.toml", DISTRIBUTIONS, read)


def test_settings(tmp_path):
    sound = tomli_w.dumps(Settings().model_dump(mode="json", exclude_none=True)).encode()
    fuzz(tmp_path / "settings.toml", sound, lambda path: Settings().changed(read_toml(path), str(path)))


def test_recorded_motions(tmp_path):
    def read(path):
        assert np.isfinite(read_at2(path).arias_intensity)

    fuzz(tmp_path / "motion.AT2", RECORD, read)


def test_calibrations(tmp_path):
    fuzz(tmp_path / "calibration.json", (files("resources") / "ground_motion.json").read_bytes(), read_calibration)


@pytest.mark.parametrize("name", ["journal.json", "outcomes/1.json"])
def test_journals(tmp_path, name):
    def resume(_):
        design = Table((Column("x", np.array([3.0]), "input"),))
        finish(run_design(design, lambda inputs, seed: {"y": 1.5}, tmp_path, Execution(workers=1)))

    resume(None)
    fuzz(tmp_path / name, (tmp_path / name).read_bytes(), resume)
