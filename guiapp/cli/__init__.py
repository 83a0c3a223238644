"""The command line. Each module registers its commands, and loads the engine only once one of them runs."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from engine import __version__
from engine.errors import InputError
from guiapp.cli import analyze, destinations, inspect, propose, questions, selftest, simulate
from guiapp.cli.console import with_flags


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stochsense",
        usage="stochsense [PROJECT or FILE...]\n       stochsense COMMAND ...",
        description="Sensitivity analysis of stochastic simulators. With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"Stochsense {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="stochsense", required=True)
    for module in (analyze, questions, inspect, simulate, propose, selftest):
        module.register(commands)
    return parser


def _asks_for_window(arguments: Sequence[str]) -> bool:
    """Whether there are no arguments, or files to open.

    A command's name has no dot, and wins over a file of that name.
    """
    return not arguments or (not arguments[0].startswith("-") and bool(Path(arguments[0]).suffix))


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if _asks_for_window(arguments):
        from guiapp.cli.desktop import obstacle

        if problem := obstacle():
            print(f"stochsense: {problem}", file=sys.stderr)
            return 2
        from guiapp.window.application import run

        return run(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # piped on Windows, it would lack most of the world's letters
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    try:
        destinations.check(options)
        return options.run(options) or 0
    except InputError as error:
        print(f"stochsense: {with_flags(str(error), error.options)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
