"""The simulator, as far as the project knows it."""

import shlex
from collections.abc import Iterator

from engine.wording import listed
from guiapp.findings.table import Table
from guiapp.project.setups import Setups
from guiapp.report.document import Block


def section(setups: Setups) -> Iterator[Block]:
    if setups.ground_motion:
        yield "The runs come from Stochsense's own model of a structure under near-fault ground motion."
    elif program := setups.own.program:
        rows = [
            ("Command", shlex.join(program.arguments)),
            ("Input files", listed([*program.templates, *program.decks], 10)),
            *((f"Result {each.name}", _place(each.file, each.after or each.match)) for each in program.readings),
            ("Fails on", program.fail_on),
        ]
        yield Table("Simulator", ("The simulator", "As set up in the project"), [row for row in rows if row[1]])


def _place(file: str, label: str) -> str:
    return f"By “{label}” in {file or 'its output'}"
