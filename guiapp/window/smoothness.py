"""Keeping Python's own housekeeping from stalling the window."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_SWITCH_SECONDS = 0.0002  # each call from Qt into Python waits this long while a worker runs Python code
_COLLECT_MS = 250


def keep_smooth(parent: QObject) -> None:
    """Garbage is collected on the window's thread only, since Qt's objects must not be destroyed on another."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()
    timer = QTimer(parent, interval=_COLLECT_MS)
    timer.timeout.connect(_Collector(parent).collect)
    timer.start()


class _Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._modules = 0

    def collect(self) -> None:
        """What imports leave behind lives for ever, so it is set aside and never scanned again."""
        if len(sys.modules) != self._modules:
            self._modules = len(sys.modules)
            gc.collect(0)
            gc.freeze()
            return
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if counts[0] > thresholds[0]:
            gc.collect(2 if counts[2] > thresholds[2] else 1 if counts[1] > thresholds[1] else 0)
