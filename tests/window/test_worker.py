import threading

import pytest

from engine.errors import InputError
from engine.jobs import Progress
from guiapp.window.worker import Worker, any_running


@pytest.fixture
def worker(qtbot):
    yield (worker := Worker())
    worker.cancel()
    qtbot.waitUntil(lambda: not any_running())


def counting(steps, closed):
    try:
        while True:
            steps.append(None)
            threading.Event().wait(0.001)
            yield Progress("Counting", 0.5)
    finally:
        closed.set()


def test_work_runs_elsewhere_and_reports_here(worker, qtbot):
    threads = []
    worker.start(threading.get_ident, lambda other: threads.extend([other, threading.get_ident()]))
    assert worker.busy
    qtbot.waitUntil(lambda: not worker.busy)
    assert threads[0] != threads[1] == threading.get_ident()


def test_superseded_work_is_silent_and_work_that_never_began_is_dropped(worker, qtbot):
    gate, heard, ran = threading.Event(), [], []
    worker.start(gate.wait, heard.append)
    worker.start(lambda: ran.append("second"), heard.append)
    worker.start(lambda: "third", heard.append)
    gate.set()
    qtbot.waitUntil(lambda: not worker.busy)
    assert (heard, ran) == (["third"], [])


def test_cancel_does_not_wait_for_a_step_that_cannot_be_interrupted(worker, qtbot):
    gate, heard = threading.Event(), []
    worker.start(gate.wait, heard.append)
    worker.cancel()
    assert not worker.busy and any_running()
    gate.set()
    qtbot.waitUntil(lambda: not any_running())
    qtbot.wait(10)
    assert not heard


def test_pause_holds_a_job_and_cancel_closes_it(worker, qtbot):
    steps, closed = [], threading.Event()
    with qtbot.waitSignal(worker.progressed):
        worker.start(lambda: counting(steps, closed))
    worker.set_paused(True)
    before = len(steps)
    qtbot.wait(50)
    assert len(steps) <= before + 1
    worker.set_paused(False)
    qtbot.waitUntil(lambda: len(steps) > before + 5)
    worker.set_paused(True)
    worker.cancel()
    qtbot.waitUntil(closed.is_set)


def test_bad_input_is_a_message_and_anything_else_is_also_raised(worker, qtbot):
    def refuse():
        raise InputError("No runs.")

    messages = []
    with qtbot.captureExceptions() as raised:
        for work in (refuse, lambda: 1 / 0):
            worker.start(work, failed=messages.append)
            qtbot.waitUntil(lambda: not worker.busy)
    assert messages[0] == "No runs." and "unexpected" in messages[1]
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]
