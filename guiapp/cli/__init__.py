"""The command line. Each module registers its commands, and loads the engine only once one of them runs."""

import argparse
import sys
from collections.abc import Sequence

from engine import __version__
from engine.errors import InputError
from guiapp.cli import inspect, simulate


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stochsense",
        description="Sensitivity analysis of stochastic simulators. With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"Stochsense {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (inspect, simulate):
        module.register(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except InputError as error:
        print(f"stochsense: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
