"""Our own child processes, and the pipes over which they exchange pickles with their parent.

They are not `multiprocessing`'s, which would run a user's script again in each.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from typing import IO

FROZEN = getattr(sys, "frozen", False)
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def start(module: str, variables: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    """Run a module's `serve` in a new process. A frozen application has a command of the module's name for that."""
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    return subprocess.Popen(
        [sys.executable, module.rpartition(".")[2]] if FROZEN else [sys.executable, "-c", program, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if sys.stderr else subprocess.DEVNULL,
        env={**os.environ, **(variables or {})},
        start_new_session=True,
        creationflags=NO_WINDOW,
    )


def own_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In a child, take the requests and the replies off the standard streams, which other code may use."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
