"""How long the window ever makes its user wait: python benchmarks/responsiveness.py [--warm]

The real application runs in a fresh process, with empty preferences and, unless --warm, an empty compile cache.
A timer ticks every 5 ms, and a stall is the longest time between two ticks. Beside it is the longest processor time
that the window's own thread spent between ticks, which other programs on the machine disturb less.
"""

import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

STALL, CANCEL, VISIBLE = 0.1, 0.5, 1.5
LARGE_RUNS, LARGE_COLUMNS = 500_000, 8


def write_large_file(path):
    import numpy as np

    x = np.random.default_rng(0).random((LARGE_RUNS, LARGE_COLUMNS))
    x[:, -1] += 3 * x[:, 0]
    names = [f"x{n}" for n in range(1, LARGE_COLUMNS)]
    np.savetxt(path, x, "%.6f", ",", header=",".join([*names, "y"]), comments="")


class Watch:
    """Plays a script: a generator that yields each condition to wait for."""

    def __init__(self):
        self.missed = []
        self._script, self._condition = None, lambda: True
        self._last, self._worst = (time.perf_counter(), time.thread_time()), (0.0, 0.0)

    def play(self, script):
        from PySide6.QtCore import Qt, QTimer

        self._script, self._timer = script, QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._last = time.perf_counter(), time.thread_time()

    def _tick(self):
        now = time.perf_counter(), time.thread_time()
        self._worst = tuple(max(w, n - last) for w, n, last in zip(self._worst, now, self._last, strict=True))
        self._last = now
        try:
            if self._condition():
                self._condition = next(self._script, lambda: False)
        except Exception as error:
            sys.__excepthook__(type(error), error, error.__traceback__)
            os._exit(2)

    def stall(self, during):
        (wall, own), self._worst = self._worst, (0.0, 0.0)
        self.figure(f"Longest stall, {during}", wall, STALL, f"; own thread {own * 1e3:.0f} ms")

    def figure(self, name, seconds, target, more=""):
        print(f"{name}: {seconds * 1e3:.0f} ms ({seconds / target:.2f} of the target{more})", flush=True)
        self.missed += [name] * (seconds > target)


def idle(ticks=8):
    from guiapp.window.worker import any_running

    calm = 0

    def condition():
        nonlocal calm
        calm = 0 if any_running() else calm + 1
        return calm >= ticks

    return condition


def after(seconds):
    due = time.perf_counter() + seconds
    return lambda: time.perf_counter() > due


def cancel(watch, shell, during):
    assert shell.analyser.busy
    start = time.perf_counter()
    shell.status.cancel.click()
    yield shell.header.analyse.isEnabled
    watch.figure(f"Cancel frees the window, {during}", time.perf_counter() - start, CANCEL)


def script(watch, folder, launched):
    from PySide6.QtWidgets import QApplication, QMainWindow

    from guiapp.pages import STEPS

    window = next(top for top in QApplication.topLevelWidgets() if isinstance(top, QMainWindow))
    yield window.windowHandle().isExposed
    watch.figure("Window visible", time.time() - launched, VISIBLE)
    yield lambda: window.shell and window.shell.page
    yield after(0.05)
    shell, document = window.shell, window.shell.document
    print(f"Ready for work: {time.time() - launched:.2f} s")
    yield lambda: shell.warm_up.banner.text() or not shell.warm_up.busy
    compiling = shell.warm_up.busy
    watch.stall("start-up imports")

    if compiling:
        shell.page.examples["Signal and noise"].click()
        yield lambda: shell.analyser.busy
        yield after(2)
        yield from cancel(watch, shell, "compiling")
        yield idle()
        print(f"Everything compiled: {time.time() - launched:.0f} s")
        watch.stall("compiling")
    shell.frames["start"].page.examples["Near-fault ground motion"].click()
    yield lambda: getattr(shell.analyser.progress, "history", None)
    yield from cancel(watch, shell, "fitting")
    document.change_settings("Shorten the fit", {"sampling": {"most_rounds": 1}})
    shell.analyser.analyse()
    yield idle()
    leading = sorted(document.output.inputs, key=lambda each: -each.measures["mi"].estimate)[:2]
    assert {each.name for each in leading} == {"Tp", "Vp"}
    watch.stall("fitting and showing the result")

    for step in STEPS:
        shell.go(step)
        yield idle()
        assert shell.page.isVisible()
        watch.stall(f"showing {step}")
    for suffix in (".html", ".pdf", ".xlsx", ".csv"):
        shell.exporter.export(document.analysis, path := folder / f"report{suffix}")
        yield idle()
        assert path.stat().st_size
        watch.stall(f"exporting {suffix}")
    shell.filing.save_to(folder / "study.stochsense")
    yield idle()
    assert not document.modified
    watch.stall("saving")

    shell.filing.open([folder / "large.csv"])
    yield idle()
    assert document.table.runs == LARGE_RUNS
    watch.stall(f"importing and showing {LARGE_RUNS:,} runs")
    window.close()


def child(folder, launched):
    from guiapp.window import application

    watch = Watch()
    qt = application.prepare()
    watch.play(script(watch, Path(folder), float(launched)))
    code = application.run([])
    print(f"Missed: {'; '.join(watch.missed)}" if watch.missed else f"All targets met on {qt.platformName()}.")
    return code or (Path(folder) / "home" / "errors.log").stat().st_size > 0 or bool(watch.missed)


def main():
    if not Path(find_spec("scipy").cached).exists():
        print("The libraries have no bytecode, so imports stall to compile it. Run `python -m compileall` on them.")
    with tempfile.TemporaryDirectory() as folder:
        write_large_file(Path(folder) / "large.csv")
        environment = (
            {"QT_QPA_PLATFORM": "offscreen"} if sys.platform == "linux" and "DISPLAY" not in os.environ else {}
        )
        environment |= {"STOCHSENSE_HOME": f"{folder}/home"}
        environment |= {} if "--warm" in sys.argv else {"XDG_CACHE_HOME": f"{folder}/cache"}
        command = [sys.executable, __file__, "--child", folder, str(time.time())]
        return subprocess.run(command, env=os.environ | environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(child(*sys.argv[2:]) if "--child" in sys.argv else main())
