"""No command, and no two at once, lose what a user has."""

import argparse
import io
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import stochsense
from engine.errors import InputError
from engine.runs.reading import table_from, write_csv
from guiapp.cli import build_parser, main
from guiapp.cli.destinations import Read, Written
from guiapp.project import Project, load, save
from guiapp.project.merging import update
from tests.analysis.conftest import BRIEF, base_runs

DIRECT = ["--model", "direct"]
# Every command that writes, with all that it reads. Each {} is a place to write.
COMMANDS = [
    "analyze runs.csv --append more.csv --distributions laws.toml --settings settings.toml --what-if if.toml "
    "--json {} --report {} --project {}",
    "analyze study.stochsense --json {} --report {}",
    "inspect runs.csv --append more.csv --json {}",
    "predict study.stochsense more.csv --out {}",
    "propose study.stochsense --out {}",
    "design laws.toml --runs 5 --out {}",
    "run runs.csv --template deck.txt --budget 99 --distributions laws.toml --settings settings.toml --out {} "
    "--journal {} --project {} -- sh {here}/model.sh --mesh=mesh.txt",
    "simulate ground-motion --design runs.csv --calibration own.json --out {}",
    "motion --calibration own.json --out {}",
    "pulse record.AT2 --json {}",
    "calibrate runs.csv --out {}",
]


@pytest.fixture(scope="module")
def analysis():
    return stochsense.analyze(base_runs(60), "y", model="direct")


@pytest.fixture
def folder(tmp_path, monkeypatch, analysis):
    monkeypatch.chdir(tmp_path)
    write_csv(table_from(base_runs(60, 1)), "runs.csv")
    save(analysis, "study.stochsense")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_option_that_names_a_file_is_guarded_and_tried():
    (commands,) = (action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for name, parser in commands.choices.items():
        tried = " ".join(command for command in COMMANDS if command.startswith(f"{name} ")).split()
        for action in (each for each in parser._actions if each.metavar in ("FILE", "PATH", "FOLDER", "PROJECT")):
            assert issubclass(action.type, Read | Written), (name, action.dest)
            assert not action.option_strings or action.option_strings[0] in tried, (name, action.dest)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[:14])
def test_no_output_replaces_an_input_or_a_project(folder, command, capsys):
    words = command.split()
    sources = {word.split("=")[-1].removeprefix("{here}/") for word in words if "." in word} | {"study.stochsense"}
    for name in sources - {path.name for path in folder.iterdir()}:
        Path(name).write_text(f"The only copy of {name}")
    Path("sub").mkdir()
    for name in sources - {"study.stochsense"}:
        os.link(name, f"linked-{name}")
    before, places = contents(folder), [n for n, word in enumerate(words) if word == "{}"]
    spellings = [*sources, *(f"sub/../{name}" for name in sources), *(p.name for p in folder.glob("linked-*"))]
    for place in places:
        for target in (each for each in spellings if words[place - 1] != "--project" or "study" not in each):
            filled = [target if n == place else f"new{n}.csv" if n in places else word for n, word in enumerate(words)]
            assert main(filled) == 2
            assert f"stochsense: {target} is " in capsys.readouterr().err
            assert contents(folder) == before


def test_an_analysis_is_added_to_a_project_that_exists(folder):
    assert main(["analyze", "runs.csv", *DIRECT, "--project", "study.stochsense"]) == 0
    project = load("study.stochsense")
    assert [entry.name for entry in project.entries] == ["y", "y (2)"]
    assert project.table.sources[0].name == "runs.csv" and project.is_current(project.analysis)


def test_runs_that_no_analysis_holds_stay_the_projects_own(folder):
    save(Project(table_from(base_runs(77))), "made.stochsense")
    assert main(["analyze", "runs.csv", *DIRECT, "--project", "made.stochsense"]) == 0
    assert ((project := load("made.stochsense")).table.runs, project.analysis.study.table.runs) == (77, 60)
    with pytest.raises(InputError, match="other runs"):
        update(Project(table_from(base_runs(88))), Project(), folder / "made.stochsense")


@pytest.mark.parametrize("fault", ["read-only", "format 99", "folder that exists"])
def test_a_project_that_cannot_be_added_to_is_refused_before_the_work(folder, fault, capsys):
    if fault == "read-only":
        Path("study.stochsense").chmod(0o444)
    elif fault == "format 99":
        with zipfile.ZipFile("study.stochsense", "w") as archive:
            archive.writestr("project.json", json.dumps({"format": 99}))
    before, path = contents(folder), "absent/" * (fault == "folder that exists") + "study.stochsense"
    assert main(["analyze", "runs.csv", "--project", path]) == 2
    told = capsys.readouterr().err
    assert fault in told and len(told.splitlines()) == 1 and contents(folder) == before


def test_one_failure_does_not_lose_the_other_results(folder, monkeypatch, capsys):
    def fail(*_):
        raise InputError("The disk is full.")

    monkeypatch.setattr("guiapp.project.merging.write", fail)
    assert (
        main(["analyze", "runs.csv", *DIRECT, "--project", "p.stochsense", "--json", "r.json", "--report", "r.csv"])
        == 2
    )
    assert "disk is full" in capsys.readouterr().err and Path("r.json").exists() and Path("r.csv").exists()


def test_analyses_saved_at_once_are_all_kept(folder):
    path = folder / "study.stochsense"
    bases = [load(path) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda base: update(base.with_analysis(base.analysis), base, path), bases))
    assert [entry.name for entry in load(path).entries] == ["y", *(f"y ({n})" for n in range(2, 6))]
    assert len(json.loads(zipfile.ZipFile(path).read("project.json"))["tables"]) == 1
    assert sorted(each.name for each in folder.iterdir()) == ["runs.csv", "study.stochsense"]


def test_what_was_deleted_here_stays_deleted(folder):
    base = load(path := folder / "study.stochsense")
    update(replace(base, entries=()), base, path)
    assert load(path).entries == ()


def test_a_fit_that_answers_again_is_stored_once(folder):
    fitted = stochsense.analyze(base_runs(60), "y", model="adaptive", sampling=BRIEF)
    save(Project().with_analysis(fitted).with_analysis(stochsense.ask(fitted, limits="y > 2")), "two.stochsense")
    first, second = (entry.analysis for entry in load("two.stochsense").entries)
    assert first.fits is second.fits and first.fits and second.result.outputs[0].limits


def test_any_name_can_be_printed_to_a_pipe_on_windows(folder, monkeypatch):
    Path("runs.csv").write_bytes(Path("runs.csv").read_bytes().replace(b"x1", "σ".encode()))
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["analyze", "runs.csv", *DIRECT]) == 0
    assert "σ" in pipe.buffer.getvalue().decode()


KERNELS = """
import numpy as np
from numba.core import caching
from engine.numerics.lapack import _mirror
{}
_mirror(matrix := np.triu(np.ones((2, 2))))
print(matrix.sum(), len(_mirror.stats.cache_hits))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache as Linux does")
def test_a_damaged_or_full_compile_cache_compiles_again(tmp_path):
    def run(fault=""):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", KERNELS.format(fault)], env=environment, text=True
        ).strip()

    assert run("caching.IndexDataCacheFile._save_data = lambda *_: open('/dev/full', 'wb', 0).write(b'0')") == "4.0 0"
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert (run(), run()) == ("4.0 0", "4.0 1")


def test_a_kernel_calls_only_its_own_copies_of_other_functions():
    """A shared copy may be optimised otherwise, and the numbers would then depend on what was compiled before."""
    import numpy as np

    from engine.models.gp.kernels import products
    from engine.numerics import compiler

    fresh = compiler.kernel(products.contract.py_func)
    fresh._cache.disable()
    fresh(np.ones((2, 2)), np.ones((1, 2)), np.ones(1), np.array([0, 1]), np.ones((1, 2)), True)
    (code,) = fresh.inspect_llvm().values()
    assert "contract" in code and not [
        line for line in code.splitlines() if "define linkonce" in line and "@_ZN" in line
    ]
