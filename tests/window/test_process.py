"""The application as a process of its own: exiting, being killed, and meeting a fault."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from guiapp.project import load, save
from tests.window.conftest import PATIENCE_MS

LAUNCH = """
import sys, threading
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMainWindow, QMessageBox
from guiapp.window import application, dialogs

def wait_for(condition, then):
    then() if condition() else QTimer.singleShot(10, lambda: wait_for(condition, then))

def begin():
    global window, shell
    window = next(top for top in qt.topLevelWidgets() if isinstance(top, QMainWindow))
    shell = window.shell
    if not (shell and shell.document.table):
        return QTimer.singleShot(10, begin)
    shell.warm_up.cancel()
    exec(sys.argv[2], globals())

dialogs.ask = lambda parent, question, detail, choices: choices[-1]
qt = application.prepare()
QTimer.singleShot(0, begin)
sys.exit(application.run([sys.argv[1]]))
"""


@pytest.fixture
def launch(project, tmp_path):
    """Opens a saved project in the real application, which then runs some statements."""
    save(project, tmp_path / "study.stochsense")

    @contextmanager
    def start(statements):
        command = [sys.executable, "-c", LAUNCH, tmp_path / "study.stochsense", statements]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.kill()

    return start


def ending(process):
    output, errors = process.communicate(timeout=PATIENCE_MS / 1000)
    assert process.returncode == 0 and "Traceback" not in errors and "QThread" not in errors, errors
    return output


def test_recovery_after_a_kill_leaves_a_living_instance_alone(launch, make_window, home, qtbot, settle, tmp_path):
    with launch("shell.document.change_settings('Seed', {'seed': 9})") as process:
        qtbot.waitUntil(lambda: any(home.glob("recovery/*/*.stochsense")), timeout=PATIENCE_MS)
        window = make_window()
        window.shell.recovery.offer()
        assert not window.shell.recovery.banner.isVisible()
        process.kill()
    window.shell.recovery.offer()
    assert "“study”" in window.shell.recovery.banner.text()
    window.close()  # undecided, so it is offered again

    shell = make_window().shell
    shell.recovery.offer()
    shell.recovery.banner.buttons[0].click()
    settle()
    assert shell.document.settings.seed == 9 and shell.document.modified and not shell.recovery.banner.isVisible()
    shell.filing.save()
    settle()
    shell.window().close()
    assert load(tmp_path / "study.stochsense").settings.seed == 9 and not any(home.glob("recovery/*"))


@pytest.mark.usefixtures("analysed_project")  # so that the kernels are compiled
def test_closing_during_a_fit_exits_cleanly(launch, home):
    statements = """
shell.document.change_settings('Effort', {'sampling': {'effort': 100}})
shell.analyser.analyse()
wait_for(lambda: getattr(shell.analyser.progress, 'history', None), window.close)
"""
    with launch(statements) as process:
        ending(process)
    assert not any(home.glob("recovery/*")) and not (home / "errors.log").read_text()


def test_closing_during_work_that_cannot_be_interrupted_exits_cleanly(launch):
    with launch("shell.analyser.start(threading.Event().wait); window.close()") as process:
        ending(process)


def test_a_fault_reaches_a_dialog_and_the_log_and_the_work_survives(launch, home, tmp_path):
    statements = """
shell.document.change_settings('Seed', {'seed': 4})
def carry_on():
    print(window.findChild(QMessageBox).text())
    shell.filing.save(window.close)
wait_for(lambda: window.findChild(QMessageBox), carry_on)
1 / 0
"""
    with launch(statements) as process:
        assert "unexpected error" in ending(process)
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    assert load(tmp_path / "study.stochsense").settings.seed == 4
