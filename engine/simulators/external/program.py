"""One run of the user's program, in a folder of its own and never through a shell."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from engine.simulators.external.outputs import named_outputs, parse
from engine.simulators.external.processes import NO_WINDOW, describe_exit, program_environment
from engine.simulators.external.run import Run, RunError, Value

INPUTS_FILE, STDOUT_FILE, STDERR_FILE = "inputs.json", "stdout.txt", "stderr.txt"
PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}|\{([^{}\n]+)\}")  # {{name}} stands for the text {name}
TAIL_BYTES = 2**20  # of the program's output, only the end is read


@dataclass(frozen=True)
class Program:
    """A `Command` whose files have been found."""

    executable: str
    arguments: tuple[str, ...]
    templates: dict[str, str]  # by file name
    output_file: str
    outputs: tuple[str, ...]
    here: str

    def __call__(self, run: Run, folder: Path) -> dict[str, float]:
        if folder.exists():  # left by an attempt that was cut short
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        given: dict[str, Value] = {"run": run.label, "seed": run.seed, **run.inputs}
        values = {"inputs": str(folder / INPUTS_FILE), "here": self.here, **given}
        (folder / INPUTS_FILE).write_text(json.dumps(given))
        for name, template in self.templates.items():
            (folder / name).write_bytes(fill(template, values).encode(errors="surrogateescape"))
        self._execute([self.executable, *(fill(argument, values) for argument in self.arguments)], folder)
        result = folder / (self.output_file or STDOUT_FILE)
        if not result.is_file():
            raise RunError(f"did not write {self.output_file}")
        return named_outputs(parse(_tail(result), self.outputs), run, self.outputs)

    def _execute(self, arguments: list[str], folder: Path) -> None:
        with (folder / STDOUT_FILE).open("wb") as stdout, (folder / STDERR_FILE).open("wb") as stderr:
            code = subprocess.call(
                arguments,
                cwd=folder,
                env=program_environment() | {"PWD": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                creationflags=NO_WINDOW,
            )
        if code:
            last_words = _tail(folder / STDERR_FILE).strip().splitlines()[-1:]
            raise RunError(": ".join([describe_exit(code), *last_words]))


def fill(template: str, values: Mapping[str, Value]) -> str:
    """Put each value in place of its {name}, in one pass. Other braces stay as they are."""
    return PLACEHOLDER.sub(
        lambda match: f"{{{match[1]}}}" if match[1] else str(values.get(match[2], match[0])), template
    )


def _tail(path: Path) -> str:
    with path.open("rb") as file:
        if file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES)):
            file.readline(TAIL_BYTES)  # the first line is incomplete
        return file.read(TAIL_BYTES).decode("utf-8-sig", errors="replace")
