"""The launcher, on a miniature project. Installers are replaced by recorders, so nothing is downloaded."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "packaging" / "launch.py"
posix = pytest.mark.skipif(sys.platform == "win32", reason="system packages are installed on Linux only")


def load(root):
    spec = importlib.util.spec_from_file_location("launch", root / "packaging" / "launch.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "a project"
    (root / "packaging").mkdir(parents=True)
    shutil.copy(SOURCE, root / "packaging")
    (root / "pyproject.toml").write_text("# first\n")
    (root / ".python-version").write_text("{}.{}\n".format(*sys.version_info))
    return root


class Installer:
    """Stands in for every command but the check that the environment's Python starts."""

    def __init__(self, launch):
        self.real, self.commands, self.status = launch.run, [], lambda line: 0
        launch.run = self

    def __call__(self, *command, quiet=False):
        if "-S" in command:
            return self.real(*command, quiet=quiet)
        self.commands.append(" ".join(map(str, command)))
        return self.status(self.commands[-1])


@pytest.fixture
def launch(root):
    module = load(root)
    Installer(module)
    return module


def test_installs_only_when_the_declarations_change(launch, root):
    assert [launch.set_up(), launch.set_up()] == [True, False]
    (root / "pyproject.toml").write_text("# second\n")
    assert [launch.set_up(), launch.set_up()] == [True, False]
    (root / "packaging" / "constraints.txt").write_text("numpy==2.3.0\n")
    assert [launch.set_up(), launch.set_up()] == [True, False]
    assert "--constraint" in launch.run.commands[-1]


def test_test_tools_are_added_on_demand(launch):
    assert [launch.set_up(extra) for extra in ("", "test", "test", "")] == [True, True, False, False]
    assert launch.run.commands[-1].endswith(".[test]")
    assert [launch.set_up(extra) for extra in ("bundle", "test", "bundle")] == [True, False, False]
    assert launch.run.commands[-1].endswith(".[bundle]")


def test_an_interrupted_set_up_starts_afresh(launch, root):
    def interrupt(line):
        (root / ".venv" / "half-installed").touch()
        raise KeyboardInterrupt

    launch.set_up()
    launch.run.status = interrupt
    with pytest.raises(KeyboardInterrupt):
        launch.set_up("test")
    launch.run.status = lambda line: 0
    assert launch.set_up()
    assert not (root / ".venv" / "half-installed").exists()


def test_a_failed_download_keeps_what_worked(launch):
    launch.set_up()
    launch.run.status = lambda line: int(" install " in line)
    for _ in range(2):
        with pytest.raises(SystemExit, match="Set-up failed"):
            launch.set_up("test")
    assert not launch.set_up()


def test_a_moved_checkout_is_set_up_again(launch, root):
    launch.set_up()
    moved = load(root.rename(root.with_name("elsewhere")))
    Installer(moved)
    assert moved.set_up()


def test_without_ensurepip_the_outer_pip_installs(launch):
    launch.run.status = lambda line: int("--python" not in line)
    assert launch.set_up()
    assert launch.run.commands[-1].startswith(f"{sys.executable} -m pip --python")


@posix
def test_without_any_pip_the_cure_is_printed(launch, monkeypatch, capsys):
    monkeypatch.setattr(launch.shutil, "which", lambda name: name == "apt-get")
    launch.run.status = lambda line: 1
    with pytest.raises(SystemExit):
        launch.set_up()
    assert f"python3.{sys.version_info.minor}-venv" in capsys.readouterr().err


@posix
@pytest.mark.parametrize("user, sudo, installs", [(0, False, True), (1000, True, True), (1000, False, False)])
def test_qt_libraries_are_installed_only_with_the_right(launch, monkeypatch, capsys, user, sudo, installs):
    monkeypatch.setattr(launch.os, "geteuid", lambda: user)
    monkeypatch.setattr(launch.shutil, "which", lambda name: name == "apt-get")
    launch.loads = lambda library: library not in ("libEGL.so.1", "libxcb-cursor.so.0")
    launch.run.status = lambda line: int(line.startswith("sudo") and not sudo)
    launch.provide_qt_libraries(on_screen=False, attempt=True)
    message = capsys.readouterr().err
    assert any("libegl1" in line for line in launch.run.commands) == installs
    assert ('sudo sh -c "apt-get' in message) != installs
    assert "libegl1" in message
    assert "libxcb" not in message


def test_every_check_runs_and_one_failure_fails(launch, monkeypatch):
    called = []

    def call(command, cwd, env):
        called.append((command[0].stem, env["QT_QPA_PLATFORM"]))
        return command[0].stem == "mypy"

    monkeypatch.setattr(launch.subprocess, "call", call)
    assert launch.test([]) == 1
    assert called == [(name, "offscreen") for name in ("ruff", "ruff", "mypy", "lint-imports", "pytest")]


def test_the_application_gets_the_arguments_folder_and_output(launch, root, tmp_path):
    launch.set_up()
    (root / "main.py").write_text("import os, sys; print(sys.argv[1:], os.listdir()); sys.exit(2)")
    command = [sys.executable, root / "packaging" / "launch.py", "analyze", "my runs.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "['analyze', 'my runs.csv'] ['a project']\n")


def test_another_python_hands_over_to_the_right_one_or_names_it(launch, root, monkeypatch):
    (root / ".python-version").write_text("3.99\n")
    with pytest.raises(SystemExit, match=r"needs Python 3\.99"):
        launch.main(["--version"])
    monkeypatch.setattr(launch, "is_python", lambda command, wanted: wanted == "3.99")
    monkeypatch.setattr(launch, "start", lambda command: command)
    *python, script, argument = launch.main(["--version"])
    assert "3.99" in python[-1] and (script.name, argument) == ("launch.py", "--version")


def test_an_environment_of_another_python_is_made_again(launch, monkeypatch):
    assert [launch.set_up(), launch.set_up()] == [True, False]
    monkeypatch.setattr(launch, "version", lambda: "3.99")
    assert launch.set_up()
