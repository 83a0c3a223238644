"""The options of `analyze` that ask more than the ranking, and `stochsense predict`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.wording import counted
from guiapp.cli.console import follow
from guiapp.cli.destinations import Read
from guiapp.cli.runs_out import add_out, latest_fit, write_runs

if TYPE_CHECKING:
    from engine.study import WhatIf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("questions (a project answers them from its fit)")
    group.add_argument("--limit", action="append", metavar="CONDITION", help="its chance, such as 'life < 6e5'")
    group.add_argument("--safe", type=float, metavar="CHANCE", help="find where each limit's chance stays under this")
    group.add_argument("--what-if", action="append", type=Read, metavar="FILE", help="other laws for some inputs")
    group.add_argument("--options", metavar="A,B", help="choose among these net benefits: outputs, or numbers")
    group.add_argument("--cost", action="append", type=_cost, metavar="NAME=COST", help="of learning an input or group")


def asked(options: argparse.Namespace) -> dict[str, Any]:
    """Give the fields of `Questions`, with None for those that are not given."""
    return {
        "limits": options.limit,
        "safe": options.safe,
        "scenarios": options.what_if and _scenarios(list(map(Path, options.what_if))),
        "options": None if options.options is None else [name.strip() for name in options.options.split(",")],
        "costs": options.cost and dict(options.cost),
    }


def _scenarios(paths: list[Path]) -> list[WhatIf]:
    from engine.inputs.declared import read_declared
    from engine.study import WhatIf

    stems = [path.stem for path in dict.fromkeys(paths)]
    return [
        WhatIf(name=path.stem if stems.count(path.stem) == 1 else str(path), distributions=read_declared(path))
        for path in dict.fromkeys(paths)
    ]


def _cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name.strip(), float(cost)
    except ValueError:
        raise argparse.ArgumentTypeError("give a name and a number, such as load=2500") from None


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "predict",
        help="give the output's law at each row of a table",
        description="Give the mean, spread and quantiles of each modelled output, and each limit's chance, at each "
        "row of a table of inputs.",
    )
    parser.add_argument("project", type=Read, metavar="PROJECT", help="with an analysis that fitted a model")
    parser.add_argument("points", type=Read, metavar="POINTS", help="a table with a column for every input")
    parser.add_argument("--output", action="append", default=[], metavar="NAME", help="default: all that were modelled")
    parser.add_argument("--limit", action="append", default=[], metavar="CONDITION", help="default: the project's")
    add_out(parser)
    parser.set_defaults(run=predict)


def predict(options: argparse.Namespace) -> None:
    from engine.exploring.asking import predicting
    from engine.runs.reading import read_points
    from guiapp.project import load

    analysis = latest_fit(load(options.project), options.project)
    points = read_points(options.points, analysis.study.table.columns)
    table = follow(predicting(analysis, points, options.output, options.limit))
    write_runs(table, options.out)
    if beyond := int(table["outside"].values.sum()):
        print(f"Warning: the column outside marks {counted(beyond, 'point')} beyond the runs.", file=sys.stderr)
