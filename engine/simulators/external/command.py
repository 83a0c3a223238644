"""The user's description of how to run their program."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath

from pydantic import Field

from engine.diagnostics import Diagnostic
from engine.errors import InputError
from engine.files import read_small
from engine.record import Record
from engine.runs.table import Column
from engine.simulators.external.fields import check_fields
from engine.simulators.external.processes import is_batch_file
from engine.simulators.external.program import INPUTS_FILE, STDERR_FILE, STDOUT_FILE, Program
from engine.simulators.external.reading import Reading

SCRIPTS = (".py", ".r", ".jl", ".m", ".sh", ".ps1", ".pl", ".rb", ".js", ".lua", ".tcl", ".jar", ".awk")


class Command(Record):
    """A program and its arguments. Making or storing one runs nothing.

    Attributes
    ----------
    arguments
        The program, then its arguments. {name} stands for an input's value, {seed} and {run} for the run's own,
        {inputs} for a JSON file of them all, and {here} for the starting folder. {name:10.4E} gives a format.
    templates
        Files that are copied into each run's folder, with their placeholders filled in.
    output_file
        Where in that folder the program leaves its results, if it does not print them.
    outputs
        The names to keep; by default, all.
    readings
        Outputs that are found by a label or a pattern.
    fail_on
        A text that marks a failed run, if the program prints it or writes it among its results.
    decks
        Further templates, as their texts by file name.
    folder
        The starting folder, where the program and the templates are found.
    """

    arguments: tuple[str, ...] = Field(
        min_length=1,
        title="Command",
        description="The program, then its arguments. {name} stands for an input's value, {seed} and {run} for the "
        "run's own, {inputs} for a JSON file of them all, and {here} for the starting folder.",
    )
    templates: tuple[str, ...] = Field(
        (), title="Template files", description="Copied into each run's folder, with their placeholders filled in."
    )
    output_file: str = Field(
        "", title="Output file", description="Where the program leaves its results, if it does not print them."
    )
    outputs: tuple[str, ...] = Field((), title="Outputs", description="The names to keep. With none given, all.")
    readings: tuple[Reading, ...] = ()
    fail_on: str = Field("", title="Text of a failure", description="A run that prints or writes this has failed.")
    decks: dict[str, str] = Field(default_factory=dict)
    folder: str = Field(".", title="Starting folder", description="Where the program and the templates are found.")

    def prepare(self, columns: Sequence[Column]) -> tuple[Program, str, tuple[Diagnostic, ...]]:
        """Check the command against a design's inputs. Returns the program, its fingerprint and any warnings."""
        here, inputs = Path(self.folder).absolute(), [column.name for column in columns]
        templates = {
            Path(path).name: read_small(here / path).decode(errors="surrogateescape") for path in self.templates
        } | self.decks
        self._check_names(inputs)
        executable = _find_executable(self.arguments[0], here)
        _check_batch_file(executable, columns, str(here))
        own = *templates, self.output_file, INPUTS_FILE, *(each.file for each in self.readings)
        arguments, scripts = _anchored(self.arguments[1:], here, own)
        warnings = tuple(check_fields([*arguments, *templates.values()], columns))
        reading = self.output_file, self.outputs
        program = Program(executable, tuple(arguments), templates, *reading, str(here), self.readings, self.fail_on)
        stamps = [_stamp(file) for file in (Path(executable), *scripts)]
        stamp = repr((self.arguments, templates, *reading, stamps, *self.readings, *filter(None, [self.fail_on])))
        return program, hashlib.sha256(stamp.encode()).hexdigest(), warnings

    def _check_names(self, inputs: Sequence[str]) -> None:
        written = [*(Path(path).name for path in self.templates), *self.decks, INPUTS_FILE, STDOUT_FILE, STDERR_FILE]
        if len(set(written)) < len(written):
            raise InputError(f"Each run's folder would get these files: {', '.join(written)}. Rename a template.")
        if odd := next((name for name in self.decks if name in ("", "..") or PurePath(name).name != name), None):
            raise InputError(f"The deck {odd!r} must be named by a plain file name.")
        if PurePath(self.output_file).anchor or ".." in PurePath(self.output_file).parts:
            raise InputError("Runs would overwrite each other's output file. Give a path inside the run's own folder.")
        outputs = [*self.outputs, *(each.name for each in self.readings)]
        if shared := sorted(set(outputs) & {"run", "seed", *inputs}):
            raise InputError(f"The design already has a column {shared[0]!r}. Give the output another name.")
        if len(set(outputs)) < len(outputs):
            raise InputError("An output is named twice. Name each once.")


def _find_executable(name: str, here: Path) -> str:
    name = name.replace("{here}", str(here))
    suffixes = os.environ.get("PATHEXT", "").split(";") if sys.platform == "win32" else []
    nearby = (shutil.which(f"{here / name}{suffix}") for suffix in (*suffixes, ""))
    if not (found := (not os.path.dirname(name) and shutil.which(name)) or next(filter(None, nearby), None)):
        raise InputError(
            f"Cannot find a program {name!r} that may be run. Give its path, and each argument as a word of its own."
        )
    return os.path.abspath(found)


def _check_batch_file(executable: str, columns: Sequence[Column], here: str) -> None:
    """Refuse punctuation bound for a batch file: Windows hands its arguments to a shell, whatever the caller asks."""
    texts = (level for column in columns for level in column.levels)
    if is_batch_file(executable) and any(re.search(r'[&|<>^%!"()\r\n]', text) for text in texts):
        raise InputError("A batch file would treat the punctuation in the design's text as commands. Remove it.")
    if is_batch_file(executable) and "%" in executable + here:
        raise InputError("A batch file cannot be run from a path with a percent sign. Move it.")


def _anchored(arguments: Sequence[str], here: Path, own: Sequence[str]) -> tuple[list[str], list[Path]]:
    """Find the scripts among the arguments, and prefix {here} to them, so they are found from a run's folder.

    A script is a file that is the first thing named, that follows -f, or that has a script's suffix.
    """
    first = next((argument for argument in arguments if not argument.startswith("-")), None)
    anchored, scripts = list(arguments), []
    for place, (before, argument) in enumerate(zip(["", *arguments], arguments, strict=False)):
        is_script = argument == first or before == "-f" or argument.lower().endswith(SCRIPTS)
        if is_script and argument not in own and os.path.isfile(path := here / argument.replace("{here}", str(here))):
            anchored[place] = argument if "{here}" in argument else os.path.join("{here}", argument)
            scripts.append(path)
    return anchored, scripts


def _stamp(file: Path) -> str:
    """What changes when a file is edited. A large one is not read."""
    status = file.stat()
    if status.st_size > 2**20 or not os.access(file, os.R_OK):
        return f"{status.st_size} {status.st_mtime_ns}"
    return hashlib.sha256(file.read_bytes()).hexdigest()
