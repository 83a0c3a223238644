"""The process that makes runs, one at a time, and records them. It ends when its standard input does."""

import faulthandler
import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

import psutil

from engine.errors import InputError
from engine.simulators.external.journal import Journal
from engine.simulators.external.processes import mark_descendants, stop_family
from engine.simulators.external.run import Call, Outcome, Run, RunError
from engine.spreading.children import own_pipes, send

GRACE = 2.0  # seconds after the time-out, before a worker that cannot run Python code is ended from C


@dataclass(frozen=True)
class Assignment:
    """What is the same for every run of a design."""

    pickled_call: bytes
    simulator: str  # its fingerprint
    timeout: float | None
    journal: Journal

    @cached_property
    def call(self) -> Call:
        return pickle.loads(self.pickled_call)

    def failed(self, reason: str) -> Outcome:
        return Outcome(self.simulator, failure=reason[:500])

    def timed_out(self) -> Outcome:
        return self.failed(f"timed out after {self.timeout:g} s")


def serve() -> None:
    """Read an `Assignment`, then answer each `Run` with its `Outcome`."""
    mark_descendants()
    requests, replies = own_pipes()
    with suppress(EOFError, BrokenPipeError), replies:
        assignment = pickle.load(requests)
        while True:
            reply: Outcome | InputError
            try:
                reply = _settle(assignment, pickle.load(requests))
            except InputError as error:  # the journal cannot be kept, which is no fault of this run
                reply = error
            send(reply, replies)


def _settle(assignment: Assignment, run: Run) -> Outcome:
    journal = assignment.journal
    with journal.claim(run.row):
        if outcome := journal.outcome(run.row):  # made meanwhile, by a worker that outlived its driver
            return outcome
        outcome = _attempt(assignment, run)
        journal.record(run.row, outcome)
        return outcome


def _attempt(assignment: Assignment, run: Run) -> Outcome:
    try:
        call = assignment.call  # importing the user's modules does not count toward the time-out
        with _time_limit(assignment, run):
            return Outcome(assignment.simulator, call(run, assignment.journal.run_folder(run.row)))
    except RunError as error:
        return assignment.failed(str(error))
    except (Exception, SystemExit) as error:
        return assignment.failed(f"raised {type(error).__name__}: {error}")


@contextmanager
def _time_limit(assignment: Assignment, run: Run) -> Iterator[None]:
    """When the time is up, record that, and end this process with all its children."""
    if assignment.timeout is None:
        yield
        return

    def expire() -> None:
        try:
            assignment.journal.record(run.row, assignment.timed_out())
        finally:
            stop_family(psutil.Process())

    timer = threading.Timer(assignment.timeout, expire)
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(assignment.timeout + GRACE, exit=True, file=nowhere)
        timer.start()
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            timer.cancel()
            timer.join()  # never returns once the timer has fired, so a killed program is not taken for a failed one
