"""Fixed-width decks, pages of output, and runs that diverge."""

import math
import os
import pickle
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate

import stochsense
from engine.errors import InputError
from engine.inputs.declared import Declared, marginal_from
from engine.inputs.stating import BY_MOMENTS, BY_QUANTILES
from engine.jobs import finish
from engine.runs.table import Column, Table
from engine.simulators.external import marking, processes
from engine.simulators.external.command import Command
from engine.simulators.external.driver import Execution, run_design
from engine.simulators.external.journal import Journal
from engine.simulators.external.outputs import named_outputs, parse
from engine.simulators.external.placeholders import fill
from engine.simulators.external.plan import RunPlan, read_design
from engine.simulators.external.reading import Reading
from engine.simulators.external.run import Run, RunError
from guiapp.cli import main
from tests.analysis.conftest import BRIEF
from tests.simulators.test_external import design, gone, until

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="uses sh")
DIVERGED = ["********", "-nan(ind)", "1.#INF", "NA", "", "diverged: see the log", "0.5.1"]
PAGE = """\
 STRESS (MPa) ....... 1.5E+02   MAX_STRESS = 9
 CYCLES  TO FAILURE .... 1.2E+06
 NUMBER OF STEPS = 200
 TOTAL MASS

    0.12345+101
  node        u           v
     5 1.0000E+00-2.5000E-01
Index  time   v(out)
--------------------
0  0.0  1.0
1  0.5  2.0
\fIndex  time   v(out)
--------------------
2  1.0  4.0

Elapsed: 3
"""


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        ("{a:10.4E}", 1234.56, "1.2346E+03"),
        ("{a:E11.4}|{a:F8.2}|{a:.2D}", -1234.56, " -1.235E+03|-1234.56|-1.23D+03"),
        ("{a:5d}{a:I3}{a:<4}|", 12, "   12 1212  |"),
        ("{a:8}", 1234.56789, "1234.568"),
        ("{a:8}", -1.23456e-9, "-1.23E-9"),
        ("{a:6}", 210000.0, "2.10E5"),
        ("{a:>6s}", "clay", "  clay"),
        ('{{a:5d}} {a: 1} {"a":2} p{width:100}', 1, '{a:5d} {a: 1} {"a":2} p{width:100}'),
    ],
)
def test_formats(template, value, text):
    assert fill(template, {"a": value}) == text


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("{x:10.4E}", "needs 11 characters, and the field has 10"),
        ("{x:5d}", "not a whole number"),
        ("{x:10.4Q}", "not a format"),
        ("{z:10.4E}", "not one of x"),
        ("{seed:3d}", "the field has 3"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_before_any_run(tmp_path, field, message):
    with pytest.raises(InputError, match=message):
        finish(run_design(design(9), Command(arguments=(sys.executable,), decks={"in": field}), tmp_path / "journal"))
    assert not (tmp_path / "journal").exists()


def test_a_coarse_field_is_told():
    for form, codes in (".1f", ["coarse_field"]), (".4f", []):
        told = Command(arguments=(sys.executable, f"{{x:{form}}}")).prepare([design(9)["x"]])[2]
        assert [each.code for each in told] == codes


@pytest.mark.parametrize(
    ("specification", "outputs"),
    [
        ("y=CYCLES TO FAILURE", {"y": 1.2e6}),
        ("y=STRESS", {"y": 150}),
        ("y=TOTAL MASS", {"y": 1.2345e100}),
        ("y#3=u v", {"y": -0.25}),
        ("y#3/2=v(out)", {"y[t=0]": 1, "y[t=0.5]": 2, "y[t=1]": 4}),
    ],
)
def test_outputs_by_label(specification, outputs):
    assert Reading.parse(specification).read(PAGE) == outputs


def test_outputs_by_pattern():
    assert Reading("y", match=r"STEPS = (\d+)").read(PAGE) == {"y": 200}
    assert Reading("y", match=r"^[01] +(?P<t>\S+) +(\S+)").read(PAGE) == {"y[t=0]": 1, "y[t=0.5]": 2}


@pytest.mark.parametrize("last", DIVERGED)
def test_an_earlier_value_never_stands_in(last):
    text = f"stress = 0.5\nstress = {last}\nsteps = 7\n"
    for read in (
        Reading("stress", after="stress").read,
        Reading("stress", match=r"stress = ([-+\d.E]+)").read,
        lambda text: parse(text),
        lambda text: parse(text, ["stress"]),
    ):
        with pytest.raises(RunError):
            read(text)


@pytest.mark.parametrize("text", ["y 1,234.5", "y 1,5", "y = 1.5m", "y:\n200 steps", "y = nan", "yy = 1"])
def test_a_doubtful_number_fails_the_run(text):
    with pytest.raises(RunError):
        Reading("y", after="y").read(text)


@pytest.mark.parametrize(
    ("text", "outputs"),
    [
        ("stress = 0.5\nstress = 0.12345+101", {"stress": 1.2345e100}),
        ("stress = 0.5\nstress = 1.5 MPa\ntook: 3 s", {"stress": 1.5}),
        ("CYCLES TO FAILURE .... 1.2E+06\nNUMBER OF STEPS = 200", {"CYCLES TO FAILURE": 1.2e6, "NUMBER OF STEPS": 200}),
    ],
)
def test_a_solvers_own_lines(text, outputs):
    assert named_outputs(parse(text), Run(1, 1, 0, {})) == outputs


@pytest.mark.parametrize("number", ["1.5E+02", "1.2E+06", "200", "0.12345+101", "-2.5000E-01", "4.0"])
def test_a_marked_number_is_found_again_when_the_values_change(number):
    span = marking.number_at(PAGE, place := PAGE.index(number) + 2, place)
    reading = marking.as_result(PAGE, span, "y", "")
    assert reading.read(PAGE.replace(number, "-7.25").replace("1.0000E", "3.1E").replace("= 9", "= 12")) == {"y": -7.25}


def test_a_marked_column_and_marked_fields():
    span = marking.number_at(PAGE, place := PAGE.index("2.0\n"), place)
    assert list(marking.as_series(PAGE, span, "v", "").read(PAGE)) == ["v[t=0]", "v[t=0.5]", "v[t=1]"]
    for deck, place, field in (
        ("E = 2.1e5, 3", 6, "{a:.8g}"),
        ("MAT1    2.100E+5     0.3", 10, "{a:8}"),
        ("N  12", 4, "{a:2d}"),
    ):
        assert str(marking.as_input(deck, marking.number_at(deck, place, place), "a")[0]) == field


@pytest.mark.parametrize("labels", [["3.10", "3.9"], ["3.10", "3.11"], ["01", "02"], ["true", "false"], ["5%", "10%"]])
def test_labels_reach_the_program_as_written(tmp_path, labels):
    (tmp_path / "design.csv").write_text("kind,x\n" + "".join(f"{labels[n % 2]},{n % 3}.0\n" for n in range(8)))
    plan = RunPlan(read_design(tmp_path / "design.csv"), 0)
    runs = [pickle.loads(pickle.dumps(plan.run(row))) for row in (1, 2)]
    assert [fill("{kind} {x}", run.inputs) for run in runs] == [f"{labels[0]} 0", f"{labels[1]} 1"]


def test_a_run_that_lacks_the_usual_outputs_has_failed(tmp_path):
    def model(inputs, seed):
        return [{"a": 1, "b": 2}, {"a": 1, "b": 2, "c": 3}, {"code": 3}, {"a": 1, "b": math.nan}][inputs["case"]]

    table = Table((Column("run", np.arange(401.0, 405), "id"), Column("case", np.arange(4.0))))
    completed = finish(run_design(table, model, tmp_path / "journal"))
    assert (completed.table.names[3:], list(completed.failures)) == (("a", "b"), [3, 4])
    assert (tmp_path / "journal" / "failures.txt").read_text().startswith("Run 403 (row 3) gave no a or b")


@POSIX
def test_five_failures_stop_the_study_until_it_is_resumed(tmp_path):
    command = Command(arguments=("sh", "-c", "echo *ERROR in the deck; echo y=1 {x}"), fail_on="*ERROR")
    with pytest.raises(InputError, match=r"first five runs all failed\. Run 1 wrote '\*ERROR in the deck'"):
        finish(run_design(design(40), command, tmp_path / "journal", Execution(workers=1)))
    assert len(list(tmp_path.glob("journal/outcomes/*"))) < 15
    assert len(finish(run_design(design(40), command, tmp_path / "journal")).failures) == 40


@POSIX
@pytest.mark.parametrize("words", [("sh", "model"), ("sh", "{here}/model"), ("awk", "-v", "x={x}", "-f", "model")])
def test_any_edited_script_is_noticed(tmp_path, words):
    script = "BEGIN {{ print {} }}" if "awk" in words else "echo {}"
    command = Command(arguments=words, folder=str(tmp_path))
    (tmp_path / "model").write_text(script.format(1))
    assert finish(run_design(design(1), command, tmp_path / "journal")).table["y"].values == [1]
    (tmp_path / "model").write_text(script.format(2))
    with pytest.raises(InputError, match="was changed"):
        finish(run_design(design(1), command, tmp_path / "journal"))


@pytest.mark.skipif(sys.platform != "linux", reason="uses setsid")
def test_a_time_out_stops_a_daemon(tmp_path):
    line = f"(setsid sh -c 'echo $$ > {tmp_path}/pid; exec sleep 60' &); sleep 60"
    finish(run_design(design(1), Command(arguments=("sh", "-c", line)), execution=Execution(timeout=1)))
    pid = int((tmp_path / "pid").read_text())
    until(lambda: gone(pid))


@POSIX
def test_trying_shows_the_deck_the_text_and_what_was_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("design.csv").write_text("a0\n1234.56\n2000\n")
    Path("deck").write_text("CRACK{a0:11.4E}\n")
    words = ["run", "design.csv", "--try", "--template", "deck", "--after"]
    assert main([*words, "size@out=CRACK", "--", "sh", "-c", "echo solving; cp deck out"]) == 0
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("filled in\nCRACK 1.2346E+03", "Printed\nsolving", "Read\nsize  1234.6"))
    assert main([*words, "size=CRACK", "--", "echo", "solving"]) == 1
    assert "did not write 'CRACK'" in capsys.readouterr().out
    assert sorted(os.listdir()) == ["deck", "design.csv"]


def test_the_bundles_own_variables_do_not_reach_the_program(monkeypatch):
    monkeypatch.setattr(os, "environ", {"PATH": "/usr/bin", "MPLCONFIGDIR": "/mine"})
    runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "hooks" / "remember_environment.py"))
    os.environ |= {"PATH": "/bundle", "QT_PLUGIN_PATH": "/bundle", "MPLCONFIGDIR": "/bundle", "_PYI_LEVEL": "1"}
    assert processes.program_environment() == {"PATH": "/usr/bin", "MPLCONFIGDIR": "/mine"}


def test_windows_paths(monkeypatch):
    assert b"pathlib" not in pickle.dumps(Journal(Path("runs")))
    monkeypatch.setattr(sys, "platform", "win32")
    assert processes.command_line([r"C:\R&D\run.bat", "1.5"]).endswith(r'/d /s /c ""C:\R&D\run.bat" 1.5"')


@pytest.mark.parametrize("family", BY_MOMENTS)
def test_a_law_by_its_mean_and_spread_or_two_quantiles(family):
    law = marginal_from({"family": family, "mean": 0.4, "cv": 0.3})
    mean, square = (integrate.quad(lambda u, k=k: law.quantile(u) ** k, 0, 1)[0] for k in (1, 2))
    assert (mean, math.sqrt(square - mean**2)) == pytest.approx((0.4, 0.12), rel=1e-5)
    if family in BY_QUANTILES:
        assert marginal_from({"family": family, "p2.5": 3, "p90": 7}).quantile([0.025, 0.9]) == pytest.approx([3, 7])


def test_running_until_resolved_stops_resumes_and_keeps_to_its_budget(tmp_path):
    def model(inputs, seed):
        with open(tmp_path / "log", "a") as log:
            log.write(f"{seed}\n")
        return inputs["x"] + 0.3 * np.random.default_rng(seed).normal()

    declared = Declared(marginals={"x": {"family": "normal", "mean": 0, "sd": 1}})
    settings = stochsense.Settings(model="adaptive", sampling=BRIEF, distributions=declared)

    def job(**goal):
        return stochsense.resolving(design(30), model, tmp_path / "journal", stochsense.Goal(**goal), settings)

    assert finish(job(budget=200)).analysis.study.table.runs == 30  # the one verdict is clear at once
    stopped = job(budget=70, limit="y > 2", precision=0.05)
    until(lambda: any(each.stage.startswith("After 60") for each in stopped))
    stopped.close()
    resolved = finish(job(budget=70, limit="y > 2", precision=0.05))
    seeds = (tmp_path / "log").read_text().split()
    assert len(seeds) == len(set(seeds)) == resolved.analysis.study.table.runs == 70 and not resolved.is_settled
    chance = resolved.analysis.result.outputs[0].limits[0].chance
    assert chance.estimate == pytest.approx(math.erfc(2 / math.sqrt(2 * 1.09)) / 2, abs=chance.high - chance.low)
    assert finish(job(budget=200, limit="y > 2", precision=2)).is_settled
