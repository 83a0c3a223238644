import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from engine.jobs import finish
from engine.runs.reading import read_runs, write_csv
from engine.simulators.catalogue import SIMULATORS
from engine.simulators.ground_motion.pulse import Pulse
from engine.simulators.ground_motion.runs import simulate
from engine.simulators.ground_motion.scenario import Scenario
from engine.simulators.ground_motion.settings import GroundMotion, Oscillator
from guiapp.cli import main
from tests.simulators.fitted_records import fitted_records, table_of


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stochsense(line, *more):
    return main([*line.split(), *more])


def assert_holds(path, table):
    written = read_runs([path]).columns
    np.testing.assert_equal([(c.name, c.values) for c in written], [(c.name, c.values) for c in table.columns])


@pytest.mark.parametrize("name", SIMULATORS)
def test_simulate_writes_runs_that_are_read_back_with_their_roles(name):
    assert stochsense(f"simulate {name} --runs 100 --seed 2 --out runs.csv") == 0
    table = finish(SIMULATORS[name].simulate(100, 2))
    assert_holds("runs.csv", table)
    assert [column.role for column in read_runs(["runs.csv"]).columns] == [column.role for column in table.columns]


def test_the_ground_motion_options_reach_the_simulator(capsys):
    options = "--fault reverse --magnitude 8 --depth 2 --period 1 --hardening 0.1 --input zeta --input Tp --seed 1"
    assert stochsense(f"simulate ground-motion --runs 3 {options} --out runs.csv") == 0
    scenario, oscillator = Scenario(fault="reverse", magnitude=8, depth=2), Oscillator(period=1, hardening=0.1)
    table = finish(simulate(GroundMotion(scenario=scenario, oscillator=oscillator, inputs=("zeta", "Tp")), 3, 1))
    assert_holds("runs.csv", table)
    notes = capsys.readouterr().err
    assert "later published calibration" in notes
    assert "Magnitude is 8, outside" in notes
    assert stochsense(f"motion --row 3 {options} --out motion.csv") == 0
    peak = pd.read_csv("motion.csv")["oscillator_displacement_m"].abs().max()
    assert peak == pytest.approx(table["peak_displacement"].values[2])
    assert stochsense(f"simulate ground-motion --design runs.csv {options} --out again.csv") == 0
    np.testing.assert_array_equal(read_runs(["again.csv"])["Tp"].values, table["Tp"].values)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate ground-motion --magnitude 12 --out -", "scenario.magnitude"),
        ("simulate ground-motion --distance nan --out -", "finite"),
        ("simulate ground-motion --input colour --out -", "choose each input once"),
        ("simulate ground-motion --calibration absent.json --out -", "Cannot read absent.json"),
        ("simulate mixture --magnitude 7 --out -", "takes only"),
        ("simulate mixture --runs 0 --out -", "Ask for 1 to"),
        ("motion --row 0 --out -", "Ask for 1 to"),
        ("pulse absent.AT2", "Cannot read absent.AT2"),
        ("run a.csv --out a.csv -- model", "already read"),
        ("run a.csv --timeout 0 --out b.csv -- model", "timeout"),
    ],
)
def test_bad_input_gets_a_message(line, message, capsys):
    assert stochsense(line) == 2
    assert message in capsys.readouterr().err


def test_pulse_describes_a_record(tmp_path, capsys):
    values = Pulse(80, 2, 2.2, 0.6, 5).acceleration(np.arange(600) * 0.02) / 981
    np.savetxt("a.AT2", values.reshape(-1, 5), header="\n\nACCELERATION IN UNITS OF G\nNPTS=600, DT=.02", comments="")
    assert stochsense("pulse a.AT2 --json a.json") == 0
    assert json.loads((tmp_path / "a.json").read_text())[0]["Tp"] == pytest.approx(2, rel=0.05)
    assert ["verdict", "pulse"] in [line.split() for line in capsys.readouterr().out.splitlines()]


def test_a_calibration_is_made_and_then_used(capsys):
    records = fitted_records(100)
    write_csv(table_of(records), "coded.csv")
    pd.DataFrame(records | {"fault": np.where(records["fault"], "reverse", "strike-slip")}).to_csv(
        "named.csv", index=False
    )
    for name in ("coded", "named"):
        assert stochsense(f"calibrate {name}.csv --out {name}.json") == 0
        assert stochsense(f"simulate ground-motion --calibration {name}.json --runs 4 --out {name}-runs.csv") == 0
    notes = capsys.readouterr().err
    assert "calibrated on 100 records" in notes
    assert "published" not in notes
    np.testing.assert_allclose(pd.read_csv("coded-runs.csv"), pd.read_csv("named-runs.csv"))


def test_a_design_is_written_and_run(tmp_path, capsys):
    (tmp_path / "inputs.toml").write_text('[load]\nfamily = "uniform"\nlow = -1\nhigh = 1\n')
    (tmp_path / "model.py").write_text("import math, sys; print(math.sqrt(float(sys.argv[1])))")
    assert stochsense("design inputs.toml --runs 4 --replicates 2 --out design.csv") == 0
    assert stochsense("run design.csv --out runs.csv --", sys.executable, "-S", "model.py", "{load}") == 0
    runs = pd.read_csv("runs.csv")
    assert list(runs) == ["run", "seed", "load", "y"]
    np.testing.assert_allclose(runs["y"], runs["load"] ** 0.5)
    assert "8 runs, 4 failed" in capsys.readouterr().err
    assert (tmp_path / "runs.csv.journal" / "failures.txt").read_text().count("ValueError") == 4
    assert stochsense("run design.csv --out none.csv --", sys.executable, "-S", "-c", "pass") == 2
    assert "first five runs all failed" in capsys.readouterr().err


def test_the_hidden_worker_command_serves_until_its_input_ends():
    code = "import sys; from guiapp.cli import main; sys.exit(main(['worker']) or 'numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], stdin=subprocess.DEVNULL, check=True, timeout=60)
