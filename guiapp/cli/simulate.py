"""`stochsense simulate`, and the other commands that make runs."""

import argparse
import sys
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.simulators.catalogue import SIMULATORS
from guiapp.cli import external, ground_motion
from guiapp.cli.console import follow
from guiapp.cli.destinations import Read
from guiapp.cli.runs_out import add_seed_and_out, write_runs

if TYPE_CHECKING:
    from engine.jobs import Job
    from engine.runs.table import Table


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("simulate", help="make runs of a built-in simulator")
    parser.add_argument("name", metavar="NAME", choices=SIMULATORS, help=", ".join(SIMULATORS))
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--runs", type=int, metavar="N", help="how many (default: the example's usual number)")
    size.add_argument(
        "--design", type=Read, metavar="FILE", help="for ground-motion: run at this table's inputs of interest"
    )
    add_seed_and_out(parser)
    ground_motion.add_settings(parser)
    parser.set_defaults(run=run)
    ground_motion.register(commands)
    external.register(commands)


def run(options: argparse.Namespace) -> None:
    write_runs(follow(_job(options)), options.out)


def _job(options: argparse.Namespace) -> Job[Table]:
    simulator = SIMULATORS[options.name]
    runs = simulator.usual_runs if options.runs is None else options.runs
    if options.name == "ground-motion":
        return ground_motion.job(options, runs)
    if options.design or ground_motion.chosen_settings(options):
        raise InputError(f"{options.name} takes only --runs, --seed and --out. Leave the other options out.")
    print(simulator.description, file=sys.stderr)
    return simulator.simulate(runs, options.seed)
