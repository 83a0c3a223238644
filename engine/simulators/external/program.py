"""One run of the user's program, in a folder of its own and never through a shell."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.simulators.external.outputs import MOST_OUTPUTS, named_outputs, parse
from engine.simulators.external.placeholders import fill
from engine.simulators.external.processes import command_line, describe_exit, program_environment
from engine.simulators.external.reading import Reading
from engine.simulators.external.run import Run, RunError, Value
from engine.spreading.children import NO_WINDOW

INPUTS_FILE, STDOUT_FILE, STDERR_FILE = "inputs.json", "stdout.txt", "stderr.txt"
TAIL_BYTES, SEARCHED_BYTES = 2**20, 2**28  # of an output, only the end is read; more of it for a label


@dataclass(frozen=True)
class Program:
    """A `Command` whose files have been found."""

    executable: str
    arguments: tuple[str, ...]
    templates: dict[str, str]  # by file name
    output_file: str
    outputs: tuple[str, ...]
    here: str
    readings: tuple[Reading, ...] = ()
    fail_on: str = ""

    def __call__(self, run: Run, folder: Path) -> dict[str, float]:
        if folder.exists():  # left by an attempt that was cut short
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        (folder / INPUTS_FILE).write_text(json.dumps(_given(run)))
        arguments, decks = self.filled(run, folder)
        for name, text in decks.items():
            (folder / name).write_bytes(text.encode(errors="surrogateescape"))
        self._execute(arguments, folder)
        return self._read(run, folder)

    def filled(self, run: Run, folder: Path) -> tuple[list[str], dict[str, str]]:
        """Give a run's command, and its input files by name."""
        values = {"inputs": str(folder / INPUTS_FILE), "here": self.here, **_given(run)}
        arguments = [self.executable, *(fill(argument, values) for argument in self.arguments)]
        return arguments, {name: fill(template, values) for name, template in self.templates.items()}

    def _read(self, run: Run, folder: Path) -> dict[str, float]:
        @cache
        def text_of(name: str, most: int = SEARCHED_BYTES) -> str:
            if not (path := folder / (name or self.output_file or STDOUT_FILE)).is_file():
                raise RunError(f"did not write {name or self.output_file}")
            return tail(path, most)

        for name in (STDOUT_FILE, STDERR_FILE, "", *(each.file for each in self.readings)) if self.fail_on else ():
            if self.fail_on in (text := text_of(name)):
                raise RunError(f"wrote {text[text.index(self.fail_on) :][:200].splitlines()[0]!r}")
        outputs = {}
        if self.outputs or not self.readings:
            outputs = named_outputs(parse(text_of("", TAIL_BYTES), self.outputs), run, self.outputs)
        for reading in self.readings:
            outputs |= reading.read(text_of(reading.file))
        if len(outputs) > MOST_OUTPUTS:
            raise RunError(f"gave over {MOST_OUTPUTS:,} outputs")
        return outputs

    def _execute(self, arguments: list[str], folder: Path) -> None:
        with (folder / STDOUT_FILE).open("wb") as stdout, (folder / STDERR_FILE).open("wb") as stderr:
            code = subprocess.call(
                command_line(arguments),
                cwd=folder,
                env=program_environment() | {"PWD": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                creationflags=NO_WINDOW,
            )
        if code:
            last_words = (tail(folder / STDERR_FILE).strip() or tail(folder / STDOUT_FILE).strip()).splitlines()[-1:]
            raise RunError(": ".join([describe_exit(code), *last_words]))


def _given(run: Run) -> dict[str, Value]:
    return {"run": run.label, "seed": run.seed, **run.inputs}


def tail(path: Path, most: int = TAIL_BYTES) -> str:
    with path.open("rb") as file:
        if file.seek(max(0, (size := file.seek(0, os.SEEK_END)) - most)):
            file.readline(most)  # the first line is incomplete
        return file.read(min(size, most)).decode("utf-8-sig", errors="replace")
