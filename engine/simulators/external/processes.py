"""Starting and stopping other processes."""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

FROZEN = getattr(sys, "frozen", False)
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def program_environment() -> dict[str, str]:
    """The environment for the user's program, without the library path that a frozen bundle puts first."""
    environment = dict(os.environ)
    if FROZEN and sys.platform == "win32":
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif FROZEN and sys.platform != "darwin":
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", ""):
            environment["LD_LIBRARY_PATH"] = original
    return environment


def stop_family(worker: psutil.Process) -> None:
    """Kill a worker, which may be this process, and everything that it started."""
    family = []
    with suppress(psutil.Error):
        family = worker.children(recursive=True)
    # Parents go first, so that none takes its child's death for a failure; but this process has to go last.
    for member in family if worker.pid == os.getpid() else [worker, *family]:
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":  # the worker leads a group, which also holds the children whose parents have gone
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
    with suppress(psutil.Error):
        worker.kill()


def describe_exit(code: int) -> str:
    return f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
