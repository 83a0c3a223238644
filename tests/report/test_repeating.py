"""The command and the settings in a report give its numbers again."""

import csv
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from engine.analysis import Analysis, analysing
from engine.jobs import finish
from engine.models.thesis.priors import PRESETS
from engine.result import Result
from engine.runs.options import ImportOptions
from engine.runs.reading import append_runs, read_runs
from engine.study import Settings, Study
from guiapp.cli import main
from guiapp.project import Project, save
from guiapp.report.content import repeating
from guiapp.report.document import Code
from tests.report.studies import QUICK, analysis, runs

NAMES, OUTPUT = ('it\'s "a"', "$(touch made); `b`", "-c=, [d]", "σ\\n"), "y #1"
FIRST, MORE = "-my runs' $HOME.csv", "more; runs.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = runs(NAMES, OUTPUT, 150)
    data[OUTPUT][:4] = -7.5
    rows = list(zip(*data.values(), strict=True))
    for name, part in ((FIRST, rows[:100]), (MORE, rows[100:])):
        with open(name, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows([list(data), *part])


def command_of(made):
    command, *_, settings = (block for block in repeating.section(made) if isinstance(block, Code))
    Path(settings.file_name).write_text(settings.text, "utf-8")
    return command.text


def repeated(command):
    assert not main([*shlex.split(command)[1:-2], "--json", "again.json"])
    return Result.model_validate_json(Path("again.json").read_bytes())


@pytest.mark.parametrize("model", ["adaptive", "direct"])
def test_the_command_repeats_an_analysis_of_files(model):
    options = ImportOptions(separator="\t", roles={NAMES[2]: "ignored"}, failure_values=(-7.5,))
    table = append_runs(read_runs(FIRST, options), MORE)
    changes = {
        "selection": {"outputs": [OUTPUT], "filters": [f"`{NAMES[0]}` > 0.05"]},
        "distributions": {"marginals": {NAMES[0]: {"family": "uniform", "low": 0.2, "high": 0.9}}},
        "request": {"measures": ["total_mi"], "groups": {"a = 'b'": [NAMES[0], NAMES[1]]}, "threshold": 0.02},
        "adaptive": {"warp": False},
    }
    settings = Settings(model=model, seed=3, sampling=QUICK).changed(changes)
    made = finish(analysing(Study(table, settings)))
    assert made.result.outputs[0].runs_excluded > 4
    assert Settings.checked(tomllib.loads(repeating.settings_text(settings)), "") == settings.in_force()
    assert repeated(command_of(made)) == made.result


@pytest.mark.parametrize("priors", PRESETS.values())
def test_the_settings_state_the_thesis_priors(priors):
    settings = Settings(model="thesis", thesis=priors)
    assert Settings().changed(tomllib.loads(repeating.settings_text(settings))) == settings


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_shell_takes_every_name_as_text():
    table = read_runs(FIRST, ImportOptions(roles={NAMES[1]: "ignored"}))
    command = command_of(Analysis(Study(table), analysis("direct").result))
    shown = subprocess.run(["sh", "-c", f"printf '%s\\n' {command}"], capture_output=True, text=True, check=True)
    assert shown.stdout.splitlines()[2:4] == [f"./{FIRST}", f"--role={NAMES[1]}=ignored"]
    assert not Path("made").exists()


def test_runs_that_no_file_holds_are_repeated_from_the_project():
    made = analysis("direct")
    save(Project(made.study.table, made.study.settings), repeating.PROJECT_FILE)
    assert repeated(command_of(made)) == made.result


def test_overruled_kinds_and_roles_are_repeated():
    options = ImportOptions(roles={NAMES[1]: "id", NAMES[3]: "output"}, kinds={NAMES[0]: "continuous"})
    made = finish(analysing(Study(read_runs(FIRST, options), Settings(model="direct"))))
    assert len(made.result.outputs) == 2
    assert repeated(command_of(made)) == made.result


@pytest.mark.parametrize("option", [f"--role={OUTPUT}=outpt", "--role=input", "--kind=absent=category"])
def test_a_misspelt_role_or_kind_is_refused(option):
    assert main(["inspect", MORE, option]) == 2
