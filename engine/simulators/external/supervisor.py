"""What an executor runs: hand a run to a worker process, and wait for its outcome or for the signal to stop."""

import pickle
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Protocol

import psutil

from engine.errors import InputError
from engine.simulators.external.journal import Journal
from engine.simulators.external.processes import describe_exit, stop_family
from engine.simulators.external.run import Outcome, Run
from engine.simulators.external.worker import Assignment
from engine.spreading.children import send, start

POLL = 0.1  # seconds


class Signal(Protocol):
    def is_set(self) -> bool: ...


class Worker:
    """A worker process, seen from outside."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._process = start(Assignment.__module__)
        self._handle = psutil.Process(self._process.pid)
        self._replies: SimpleQueue[Outcome | InputError | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self._send(assignment)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def make(self, run: Run, stop: Signal) -> Outcome | None:
        """Make a run, or give None if told to stop. The worker is dead afterwards unless it answered."""
        started, reply = time.monotonic(), None
        self._send(run)
        try:
            reply = self._wait(stop)
        finally:
            if not isinstance(reply, Outcome):
                stop_family(self._handle)
                self.dismiss()
        if isinstance(reply, InputError):
            raise reply
        if reply or stop.is_set():
            return reply
        if recorded := self._assignment.journal.outcome(run.row):
            return recorded
        if time.monotonic() - started > (self._assignment.timeout or float("inf")):
            return self._assignment.timed_out()
        return self._assignment.failed(describe_exit(self._process.returncode))

    def dismiss(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:  # the user's function left a thread running
            stop_family(self._handle)
            self._process.wait()

    def _wait(self, stop: Signal) -> Outcome | InputError | None:
        while True:
            try:
                return self._replies.get(timeout=POLL)
            except Empty:
                if stop.is_set() or not self.alive:
                    return None

    def _send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # a dead worker is noticed while waiting for it
            send(message, self._process.stdin)

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(EOFError, pickle.UnpicklingError), self._process.stdout as replies:
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(None)


def run_nearby(assignment: Assignment, stop: Signal, idle: list[Worker], run: Run) -> Outcome | None:
    """Make a run on this computer, where a worker is kept for the next one."""
    if stop.is_set():
        return None
    try:
        worker = idle.pop()
    except IndexError:
        worker = Worker(assignment)
    outcome = worker.make(run, stop)
    if worker.alive:
        idle.append(worker)
    return outcome


def run_remotely(assignment: Assignment, stop: Signal, run: Run) -> Outcome | None:
    """Make a run on a cluster's node, which keeps no process between runs and may not see the journal."""
    used: list[Worker] = []
    with tempfile.TemporaryDirectory(prefix="stochsense-") as scratch:
        if not assignment.journal.exists:
            assignment = replace(assignment, journal=Journal(Path(scratch)))
            assignment.journal.begin("")
        outcome = run_nearby(assignment, stop, used, run)
        for worker in used:
            worker.dismiss()
    return outcome
