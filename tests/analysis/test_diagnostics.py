"""A finding is judged and worded once, and every front end shows that one."""

import ast
import json
from html import escape

import pytest

from engine.estimates import Checks
from engine.fitting.checks import judge_held_out
from engine.measures.verdicts import REASONS, Evidence, explain, judge
from guiapp.cli import build_parser, main
from guiapp.findings.trust import checks_table
from guiapp.window.places import PLACES
from tests.docs.manual import ROOT
from tests.report.studies import made_input, made_output

CALLS = [
    node
    for path in (ROOT / "engine").rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("warning", "note", "InputError")
]


def test_every_code_is_in_the_manual():
    codes = {
        call.args[0].value for call in CALLS if call.func.id != "InputError" and isinstance(call.args[0], ast.Constant)
    }
    manual = (ROOT / "docs" / "diagnostics.md").read_text("utf-8")
    assert len(codes) > 40 and [code for code in {*codes, *REASONS} if f"`{code}`" not in manual] == []


def test_every_option_that_a_message_names_has_a_flag_and_a_place(capsys):
    named = (argument for call in CALLS for argument in call.args[1 if call.func.id == "InputError" else 2 :])
    options = {argument.value for argument in named if isinstance(argument, ast.Constant)}
    for command in ("analyze", "run"):
        with pytest.raises(SystemExit):
            build_parser().parse_args([command, "--help"])
    usage = capsys.readouterr().out
    assert options <= PLACES.keys() and all(f"--{option.replace('_', '-')}" in usage for option in PLACES)


@pytest.mark.parametrize("coverage", [0.7, 0.79, 0.81, 0.9, 1.0])
def test_the_report_states_the_limit_by_which_coverage_is_judged(coverage):
    checks = Checks(held_out=300, calibration=[0.1] * 10, coverage=coverage, log_score_gain=0.5, direct_mi=())
    rows = checks_table(made_output(made_input("a", 0.3), model="thesis", checks=checks)).rows
    assert rows[1][2].endswith("at least 80%")
    assert [each.code for each in judge_held_out(checks)] == ["low_coverage"] * (coverage < 0.8)


def test_the_terminal_the_json_and_the_report_give_the_same_warnings(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = (f"{n},{n * 7 % 40},{int(n > 36)}" for n in range(40))
    (tmp_path / "runs.csv").write_text("\n".join(["a,b,y", *rows]))
    command = "analyze runs.csv --input a --input b --output y --model direct --json a.json --report a.html"
    assert main(command.split()) == 0
    output, shown = json.loads((tmp_path / "a.json").read_text("utf-8"))["outputs"][0], capsys.readouterr().out
    warnings = [each for each in output["diagnostics"] if each["level"] == "warning"]
    assert {"too_few_events", "few_points"} <= {each["code"] for each in warnings}
    assert [each["text"] for each in warnings] == output["warnings"]
    report = (tmp_path / "a.html").read_text("utf-8")
    assert all(text in shown and escape(text) in report for text in output["warnings"])


@pytest.mark.parametrize("doubt", ["unexplained", "confounded", "chains_apart", "disputed"])
def test_a_doubt_withholds_negligible_but_not_influential(doubt):
    assert judge(Evidence(False)) == ("negligible", "")
    assert judge(Evidence(False, **{doubt: True})) == ("unresolved", doubt)
    assert judge(Evidence(True, alone=True, **{doubt: True})) == ("influential", "")


def test_a_reason_takes_names_as_they_are():
    assert explain("chains_apart", names=["{it}"]).startswith("{it} shows no effect")
    assert explain("chains_apart", names=["a", "it"]).startswith("Each of a and it shows")
    assert explain("interaction", ["b"]) == "Alone it tells little: it acts through its interaction with b."


def test_the_command_line_names_its_own_options(tmp_path, capsys):
    (tmp_path / "runs.csv").write_text("a\tb\n1,234\t2\n3,456\t4\n")
    assert main(["inspect", str(tmp_path / "runs.csv")]) == 2
    assert capsys.readouterr().err.endswith("the decimal one. See --decimal.\n")
