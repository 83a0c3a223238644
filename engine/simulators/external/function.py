"""One run of the user's Python function."""

import hashlib
import inspect
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from engine.simulators.external.outputs import named_outputs
from engine.simulators.external.run import Run

type UserFunction = Callable[[dict[str, Any], int], Any]
"""Takes the inputs by name and a seed. Returns a number, a sequence of numbers, or numbers by name."""


@dataclass(frozen=True)
class Function:
    function: UserFunction

    def __call__(self, run: Run, folder: Path) -> dict[str, float]:
        random.seed(run.seed)  # so that a function which uses the global generators is repeatable too
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(run.seed % 2**32)
        return named_outputs(self.function(dict(run.inputs), run.seed), run)


def fingerprint(function: Callable[..., Any]) -> str:
    """Hash a function's source, the outer numbers and strings it names, and a `partial`'s arguments."""
    if isinstance(function, partial):
        text = repr((fingerprint(function.func), function.args, function.keywords))
    else:
        named = function if inspect.isroutine(function) else type(function)
        try:
            text = inspect.getsource(named)
        except OSError, TypeError:  # typed at a prompt, or compiled
            text = named.__qualname__
        if inspect.isfunction(function):
            variables = inspect.getclosurevars(function)
            seen = {**variables.globals, **variables.nonlocals}
            text += repr(sorted((name, value) for name, value in seen.items() if isinstance(value, int | float | str)))
    return hashlib.sha256(text.encode()).hexdigest()
