"""`stochsense selftest`: qualify an installation."""

import argparse
import pkgutil
import platform
import sys
import tempfile
import traceback
from pathlib import Path

from engine import __version__
from engine.spreading.children import FROZEN
from guiapp.report import FORMATS

_SEALED = FROZEN and sys.platform != "darwin"  # there, the signature vouches for the files
# By name, so that a library which cannot load fails only the checks that need it. Any further items are arguments.
CHECKS = {
    **({"The bundle's files": ("manifest:bundled",)} if _SEALED else {}),
    "Sobol points": ("numbers:sobol",),
    "Mutual information by KSG": ("numbers:neighbours",),
    "Mutual information by the default analysis": ("numbers:information",),
    "First-order index by the default analysis": ("numbers:variance_share",),
    **{f"Mutual information by the {name} model": ("numbers:by_model", name) for name in ("gp", "thesis")},
    "Work in a helper process": ("numbers:helped",),
    "Chance of a limit": ("numbers:chance",),
    "First-order index by the direct route": ("numbers:direct",),
    "The ground-motion oscillator": ("numbers:oscillator",),
    "Runs in a worker process": ("numbers:own_simulator",),
    "Reading a CSV file": ("files:text_table",),
    "Reading a workbook": ("files:workbook",),
    "Reading files of arrays": ("files:typed_files",),
    **{f"Report as {suffix}": ("files:report", suffix) for suffix in FORMATS},
    "Saving figures": ("files:figures",),
    "Saving and reopening a project": ("files:project",),
    "The window's compiled code": ("window:compiled",),
    "The window, offscreen": ("window:steps",),
}


def register(commands: argparse._SubParsersAction) -> None:
    commands.add_parser(
        "selftest",
        help="check this installation",
        description="Check known numbers, files, reports and the window. Exits with 1 if any check fails.",
    ).set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from guiapp.selftest.bench import Bench, CheckError

    print(f"Stochsense {__version__}, Python {platform.python_version()}, {platform.platform()}")
    print("If the numerical code must first be compiled, this takes a minute or two.", flush=True)
    failed = 0
    with tempfile.TemporaryDirectory(prefix="stochsense-", ignore_cleanup_errors=True) as folder:
        bench = Bench(Path(folder))
        for title, (check, *arguments) in CHECKS.items():
            try:
                status, detail = "ok", pkgutil.resolve_name(f"guiapp.selftest.{check}")(*arguments, bench)
            except Exception as error:
                status, detail, failed = "FAILED", str(error), failed + 1
                if not isinstance(error, CheckError):
                    traceback.print_exc()
            print(f"{status:6} {title}: {detail}", flush=True)
    print(f"{failed} of {len(CHECKS)} checks failed." if failed else f"All {len(CHECKS)} checks passed.")
    return int(bool(failed))
