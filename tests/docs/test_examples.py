"""Runs each page's Python blocks and `stochsense` commands in order, in a folder that holds the example files."""

import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest

from engine.study import Sampling
from guiapp.cli import main
from tests.docs.manual import EXAMPLES, PAGES, blocks, commands, each_of

RELEASED = Path(__file__).with_name("released.md")
QUICK = {"chains": 2, "effort": 0.05, "most_rounds": 1}


@pytest.fixture(scope="module", autouse=True)
def short_fits():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.fitting.rounds.DRAWS", 16)
        for name, value in QUICK.items():
            patch.setattr(Sampling.model_fields[name], "default", value)
        Sampling.model_rebuild(force=True)
        assert Sampling().effort == QUICK["effort"]
        yield
    Sampling.model_rebuild(force=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The window and the self-test have tests of their own, so here they only have to be reached."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setattr("guiapp.window.application.run", lambda files: sum(not Path(f).exists() for f in files))
    monkeypatch.setattr("guiapp.cli.selftest.run", lambda options: 0)


def exit_code(arguments):
    try:
        return main(arguments)
    except SystemExit as stop:
        return stop.code


@each_of([page for page in (*PAGES, RELEASED) if any(b.language == "python" or commands(b) for b in blocks(page))])
def test_the_examples_run(page, tmp_path):
    if "-- ccx" in page.read_text("utf-8") and not shutil.which("ccx"):
        pytest.skip("needs CalculiX")
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    names = {"__name__": "__main__"}
    for block in blocks(page):
        if block.file:
            Path(block.file).write_text(block.text, "utf-8")
        elif block.language == "python":
            exec(compile("\n" * block.lines_before + block.text, page, "exec"), names)
        for arguments in commands(block):
            assert exit_code(arguments) == 0, f"line {block.lines_before}: stochsense {' '.join(arguments)}"


@pytest.mark.parametrize("name", ["crack.csv", "mast.dat", "pond.csv"])
def test_the_example_files_are_what_their_script_writes(name):
    runpy.run_path(str(EXAMPLES / "make_runs.py"), run_name="__main__")
    assert Path(name).read_text("utf-8") == (EXAMPLES / name).read_text("utf-8")
