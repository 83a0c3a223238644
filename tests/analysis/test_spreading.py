"""Tasks in helper processes: shared out, paused, cancelled, and done again here if a helper fails."""

import os
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from engine.errors import InputError
from engine.jobs import Progress, finish
from engine.spreading.helper import Delivery
from engine.spreading.nearby import sharing


def meeting(folder, name):
    """Wait until two processes have come, and deliver this one's number."""
    (folder / str(os.getpid())).touch()
    while len(list(folder.iterdir())) < 2:
        time.sleep(0.01)
        yield Progress("waiting")
    yield Delivery(f"{name} {os.getpid()}")


def ending_a_helper(folder, parent):
    yield from meeting(folder, "met")
    if os.getpid() != parent:
        os._exit(1)
    yield Delivery("done here")


def refusing(folder, parent):
    yield from meeting(folder, "met")
    if (folder / "refused").exists() or os.getpid() != parent:
        (folder / "refused").touch()
        raise InputError("No.")


def counting(folder):
    yield from meeting(folder, "met")
    while True:
        with (folder / str(os.getpid())).open("a") as file:
            file.write(".")
        yield Delivery(str(os.getpid()))


def delivered(tasks):
    seen = []
    finish(sharing(tasks, 1, __name__), seen.append)
    return [each.stage for each in seen if isinstance(each, Delivery)]


def test_each_task_is_done_once_by_one_of_two_processes(tmp_path):
    names, processes = zip(*map(str.split, delivered([partial(meeting, tmp_path, n) for n in "abcde"])), strict=True)
    assert sorted(names) == list("abcde") and len(set(processes)) == 2


def test_the_task_of_a_helper_that_dies_is_done_here(tmp_path):
    assert delivered([partial(ending_a_helper, tmp_path, os.getpid())] * 2).count("done here") == 2


def test_an_error_in_a_helper_is_raised_here(tmp_path):
    with pytest.raises(InputError, match="No"):
        delivered([partial(refusing, tmp_path, os.getpid())] * 2)


def test_a_helper_stands_still_while_the_job_does_and_ends_with_it(tmp_path):
    with closing(sharing([partial(counting, tmp_path)] * 2, 1, __name__)) as job:
        helper = next(each.stage for each in job if each.stage.isdigit() and int(each.stage) != os.getpid())
        before = len((tmp_path / helper).read_text())
        time.sleep(0.3)
        assert len((tmp_path / helper).read_text()) <= before + 2
    assert not psutil.pid_exists(int(helper))
