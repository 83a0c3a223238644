"""Whether the window can open. Qt itself would abort, and blame the wrong library."""

import ctypes
import os
import re
import sys
from pathlib import Path


def obstacle() -> str:
    """Say what keeps the window from opening, if anything does."""
    if sys.platform != "linux":
        return ""
    chosen, wayland, x11 = map(os.environ.get, ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"))
    if not (chosen or wayland or x11):
        return "there is no display for the window. See `stochsense --help`."
    try:
        from PySide6 import QtCore, QtGui  # noqa: F401

        plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
        if chosen == "xcb" or not (chosen or wayland):
            ctypes.CDLL(str(Path(plugins, "platforms", "libqxcb.so")))
    except (ImportError, OSError) as error:
        if missing := re.search(r"(lib[\w.+-]+)\.so\.(\d+): cannot open", str(error)):
            name, version = missing.groups()
            package = name.lower() + "-" * name[-1].isdigit() + version
            return f"the window needs {name}.so.{version}. On Debian or Ubuntu, run: sudo apt-get install {package}"
    return ""
