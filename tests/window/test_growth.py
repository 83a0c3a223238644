"""Many analyses in one window. ANALYSES=100 makes it a soak test."""

import gc
import os
from dataclasses import replace

import psutil
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from engine import SIMULATORS, finish


def test_repeated_analyses_leave_no_threads_or_objects_behind(project, shell, settle, monkeypatch):
    monkeypatch.setattr("engine.fitting.rounds.DRAWS", 8)
    document, sizes, count = shell.document, [], int(os.environ.get("ANALYSES", 12))
    project = replace(project, table=finish(SIMULATORS["gaussian"].simulate(60)))
    for number in range(1, count + 1):
        document.reset(project)
        settle()
        shell.analyser.analyse()
        settle()
        assert document.fit
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        if number in (count // 2, count):
            process = psutil.Process()
            sizes.append((process.num_threads(), len(gc.get_objects()), process.memory_info().rss / 1e6))
    print(sizes)
    (threads, objects, megabytes), later = sizes
    assert later[0] <= threads
    assert later[1] < objects + 2000
    assert later[2] < megabytes + 20
