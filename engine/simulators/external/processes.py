"""Starting and stopping other processes."""

import ctypes
import json
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress

import psutil

from engine.spreading.children import FROZEN

_MARK = "STOCHSENSE_WORKER_"


def program_environment() -> dict[str, str]:
    """The environment for the user's program, without what a frozen bundle sets for itself."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("_PYI_")}
    for name, value in json.loads(environment.pop("STOCHSENSE_ENVIRONMENT", "{}")).items():
        environment.pop(name, None)
        environment |= {} if value is None else {name: value}
    if FROZEN and sys.platform == "win32":
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif FROZEN and sys.platform != "darwin":
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", ""):
            environment["LD_LIBRARY_PATH"] = original
    return environment


def is_batch_file(executable: str) -> bool:
    return executable.lower().endswith((".bat", ".cmd"))


def command_line(arguments: list[str]) -> list[str] | str:
    """Give what starts a program. Windows runs a batch file by cmd, which would split an unquoted path at its &."""
    if not (sys.platform == "win32" and is_batch_file(arguments[0])):
        return arguments
    words = (word if re.fullmatch(r"[\w.:\\/+-]+", word) else f'"{word}"' for word in arguments)
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /s /c "{" ".join(words)}"'


def mark_descendants() -> None:
    """Leave a mark in the environment, by which descendants are known after they have left their parents and group."""
    os.environ[f"{_MARK}{os.getpid()}"] = "1"


def _marked(family: list[psutil.Process]) -> Iterator[psutil.Process]:
    marks = {f"{_MARK}{member.pid}" for member in family}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.create_time() >= family[0].create_time() and marks & process.environ().keys():
                yield from [process] * (process.pid != os.getpid())


def stop_family(worker: psutil.Process) -> None:
    """Kill a worker, which may be this process, and everything that it started."""
    family = []
    with suppress(psutil.Error):
        family = worker.children(recursive=True)
    family += list(_marked([worker, *family]))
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
