"""The ground-motion simulator's options, and the commands `motion`, `pulse` and `calibrate`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.wording import aligned, printable
from guiapp.cli.console import follow, write
from guiapp.cli.destinations import Read, Written
from guiapp.cli.runs_out import add_seed_and_out, write_runs

if TYPE_CHECKING:
    from engine.jobs import Job
    from engine.runs.table import Table
    from engine.simulators.ground_motion.settings import GroundMotion

_NUMBERS = {  # each option is a field of the same name
    "--magnitude": "moment magnitude (6.5)",
    "--distance": "to the rupture, km (10)",
    "--vs30": "shear-wave velocity of the site, m/s (400)",
    "--depth": "to the top of the rupture, km (0)",
    "--directivity-length": "s or d, km (30)",
    "--directivity-angle": "theta or phi, degrees (20)",
    "--period": "of the oscillator, s (2)",
    "--yield-displacement": "of the oscillator, m (0.15)",
    "--damping": "of the oscillator, as a share of critical (0.05)",
    "--hardening": "stiffness after yield, as a share of the elastic one (0)",
    "--time-step": "s (0.005)",
}
_OTHERS: dict[str, dict[str, Any]] = {
    "--fault": {"choices": ("strike-slip", "reverse"), "help": "(strike-slip)"},
    "--pulse": {"choices": ("always", "never", "by-chance"), "help": "whether the motions have a pulse (always)"},
    "--components": {"type": int, "choices": (1, 2), "help": "horizontal components (1)"},
    "--input": {"action": "append", "metavar": "NAME", "help": "an input of interest (Vp, Tp, Ia, D5_95, f_mid)"},
    "--reject-outliers": {"action": "store_true", "help": "redraw parameters over two deviations from their mean"},
    "--reject-early-pulses": {"action": "store_true", "help": "redraw pulses that begin before the shaking"},
    "--calibration": {"type": Read, "metavar": "FILE", "help": "your own coefficients, from `stochsense calibrate`"},
}


def register(commands: argparse._SubParsersAction) -> None:
    motion = commands.add_parser("motion", help="write the time histories of one simulated ground motion")
    motion.add_argument("--row", type=int, default=1, metavar="N", help="which run of `simulate ground-motion` (1)")
    add_seed_and_out(motion)
    add_settings(motion)
    motion.set_defaults(run=write_motion)

    pulse = commands.add_parser("pulse", help="extract and fit the velocity pulse of recorded ground motions")
    pulse.add_argument("files", type=Read, nargs="+", metavar="FILE", help="PEER .AT2 files")
    pulse.add_argument(
        "--json", type=Written, metavar="PATH", help="write the figures here, or to standard output with -"
    )
    pulse.set_defaults(run=describe_pulses)

    calibrate = commands.add_parser("calibrate", help="fit ground-motion coefficients to your own records")
    calibrate.add_argument("file", type=Read, metavar="FILE", help="a table with each record's scenario and parameters")
    calibrate.add_argument(
        "--anchor", type=float, default=0.3, metavar="SHARE", help="of the intensity, where f_mid was measured (0.3)"
    )
    calibrate.add_argument("--out", type=Written, required=True, metavar="PATH", help="the JSON file to write")
    calibrate.set_defaults(run=write_calibration)


def add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("ground motion")
    for flag, meaning in _NUMBERS.items():
        group.add_argument(flag, type=float, metavar="X", help=meaning)
    for flag, details in _OTHERS.items():
        group.add_argument(flag, default=None, **details)


def chosen_settings(options: argparse.Namespace) -> dict[str, Any]:
    names = (flag[2:].replace("-", "_") for flag in _NUMBERS | _OTHERS)
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def job(options: argparse.Namespace, runs: int) -> Job[Table]:
    from engine.simulators.ground_motion.runs import simulate, simulate_at

    settings = _settings(options)
    if options.design:
        from engine.runs.reading import read_runs

        return simulate_at(settings, read_runs([options.design]), options.seed)
    return simulate(settings, runs, options.seed)


def write_motion(options: argparse.Namespace) -> None:
    from dataclasses import replace

    from engine.simulators.ground_motion.runs import sample_motion

    settings = _settings(options)
    motion = sample_motion(settings, options.seed, options.row - 1)
    write_runs(replace(motion.histories(), diagnostics=settings.diagnostics), options.out)


def describe_pulses(options: argparse.Namespace) -> None:
    import json

    from engine.simulators.ground_motion.accelerogram import read_at2
    from engine.simulators.ground_motion.pulse_fit import describe_record

    found = [{"file": path} | follow(describe_record(read_at2(Path(path)))) for path in options.files]
    if options.json:
        write(options.json, json.dumps(found, indent=2) + "\n")
    if options.json != "-":
        keys = max(found, key=len)
        print(aligned([[key, *(_shown(record.get(key, "")) for record in found)] for key in keys]))


def write_calibration(options: argparse.Namespace) -> None:
    from engine.errors import InputError
    from engine.runs.reading import read_runs
    from engine.simulators.ground_motion.regression import calibrate

    records = read_runs([options.file])
    try:
        calibration = calibrate(records, options.anchor)
    except InputError as error:
        raise InputError(f"{options.file}: {error}") from error
    print(calibration.description, file=sys.stderr)
    write(options.out, calibration.model_dump_json(indent=2) + "\n")


def _settings(options: argparse.Namespace) -> GroundMotion:
    from engine.simulators.ground_motion.calibration import read_calibration
    from engine.simulators.ground_motion.scenario import Scenario
    from engine.simulators.ground_motion.settings import GroundMotion, Oscillator

    chosen = chosen_settings(options)
    for part, kind in (("scenario", Scenario), ("oscillator", Oscillator)):
        chosen[part] = {name: chosen.pop(name) for name in kind.model_fields if name in chosen}
    chosen["inputs"] = chosen.pop("input", ())
    if options.calibration:
        chosen["calibration"] = read_calibration(options.calibration)
    settings = GroundMotion.checked(chosen, "Ground-motion options")
    print(printable(settings.coefficients.description), file=sys.stderr)
    return settings


def _shown(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
