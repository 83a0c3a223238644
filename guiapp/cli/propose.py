"""`stochsense propose`: the next batch of runs for an analysed project."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.wording import aligned, printable
from guiapp.cli.console import follow
from guiapp.cli.destinations import Read
from guiapp.cli.runs_out import add_seed_and_out, latest_fit, write_runs

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.planning.forecast import Forecast
    from engine.planning.needs import Need


def register(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "propose",
        help="choose the next runs, where the fitted model is least sure",
        description="Write the next batch of runs, and say roughly how far it would narrow the intervals. The project "
        "remembers the batch, so that appending its runs leaves the input distribution as it is.",
    )
    parser.add_argument("project", type=Read, metavar="PROJECT", help="with an analysis that fitted a model")
    parser.add_argument("--for", dest="purpose", choices=["verdicts", "limit"], help="what the batch is to settle")
    parser.add_argument("--runs", type=int, metavar="N", help="the size of the batch (default: what that needs)")
    parser.add_argument("--limit", metavar="CONDITION", help="the limit to aim at (default: the project's first)")
    parser.add_argument("--precision", type=float, metavar="SHARE", help="wanted of its chance (default: 0.2)")
    parser.add_argument("--output", metavar="NAME", help="the output to serve (default: all that were modelled)")
    add_seed_and_out(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from dataclasses import replace

    from engine.planning.batch import proposing
    from engine.planning.forecast import forecasting
    from guiapp.project import load
    from guiapp.project.merging import update

    project = load(options.project)
    analysis, told = latest_fit(project, options.project), sys.stderr if options.out == "-" else sys.stdout
    limit, need = _aim(options, analysis)
    if need:
        print(printable(need.text), file=told)
    if (runs := need.runs if need and options.runs is None else options.runs) == 0 and options.runs is None:
        print("No batch was written. To make one anyway, give --runs.", file=told)
        return
    batch = follow(proposing(analysis, runs, options.output, options.seed, limit))
    write_runs(batch, options.out)
    if not limit:
        print(_describe(follow(forecasting(analysis, options.output)), runs), file=told)
    try:
        update(replace(project, setups=project.setups.remembering(batch)), project, Path(options.project))
    except InputError as error:
        print(f"Warning: the project does not remember this batch. {printable(str(error))}", file=sys.stderr)


def _aim(options: argparse.Namespace, analysis: Analysis) -> tuple[str | None, Need | None]:
    """Give the limit that the batch is for, if any, and the runs that its purpose needs."""
    from engine.planning.goal import USUAL_PRECISION
    from engine.planning.needs import limit_to_settle, need_for_limit, need_for_verdicts

    of_limit = options.limit is not None or options.precision is not None
    if of_limit and options.purpose == "verdicts":
        raise InputError("--limit and --precision go with --for limit.")
    if of_limit or options.purpose == "limit":
        limit = limit_to_settle(analysis, options.limit).condition
        precision = USUAL_PRECISION if options.precision is None else options.precision
        return limit, follow(need_for_limit(analysis, limit, precision))
    return None, need_for_verdicts(analysis, options.output) if options.purpose or options.runs is None else None


def _describe(forecast: Forecast, runs: int) -> str:
    sizes = (0, runs, 4 * runs)
    rows = [["Input", "Now", *(f"With {more:,} more" for more in sizes[1:])]]
    for name, *widths in zip(forecast.inputs, *map(forecast.widths_after, sizes), strict=True):
        rows.append([name, *(f"{width:.3f}" if width == width else "unbounded" for width in widths)])
    title = f"{forecast.output}: rough width of the 95% interval of MI, in nats ({forecast.runs:,} runs now)"
    return "\n\n".join(filter(None, [printable(title), aligned(rows), printable(forecast.advice)]))
