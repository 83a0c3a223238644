"""Build the Windows bundle and installer under Wine, and test them where there is no Python.

`launch.py --windows` runs this. Any further arguments are instead given to the launcher under Wine, as `--test` can be.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from installer import make_installer
from wine import Prefix

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "windows"
BUILDER, CLEAN = Prefix(WORK / "builder"), Prefix(WORK / "clean")
PLACE = "Programs for Zoë"  # a space and an accent


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(f"The Windows build failed: {problem}.")


def checkout() -> Path:
    """Copy the sources into the builder, which is kept between builds with its own .venv."""
    version = (ROOT / ".python-version").read_text().strip()
    if not (made := BUILDER.folder / f"python{version}").exists():
        BUILDER.create(WORK)
        BUILDER.add_python(WORK, version)
        made.touch()
    (copy := BUILDER.drive / "stochsense").mkdir(exist_ok=True)
    for old in (path for path in copy.iterdir() if path.is_dir() and path.name != ".venv"):
        shutil.rmtree(old)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


def qualify(installer: Path) -> None:
    """Install, run the selftest, and see that uninstalling takes away all but the user's own file."""
    CLEAN.create(WORK)
    folder = CLEAN.drive / PLACE
    require(CLEAN.run(installer, "/S", *rf"/D=C:\{PLACE}".split()) == 0, "the installer failed")  # /D takes no quotes
    require(CLEAN.run(folder / "stochsense.exe", "selftest") == 0, "the installed selftest failed")
    (own := folder / "mine.csv").touch()
    CLEAN.run(folder / "uninstall.exe", "/S")
    CLEAN.wait()
    require(list(folder.iterdir()) == [own], "uninstalling left files behind, or took the user's")


def main(arguments: list[str]) -> int:
    copy = checkout()
    status = BUILDER.run("python", "packaging/launch.py", *(arguments or ["--bundle"]), cwd=copy)
    if status or arguments:
        return status
    version = re.findall(r'__version__ = "(.+)"', (ROOT / "engine" / "__init__.py").read_text("utf-8"))[0]
    (ROOT / "dist").mkdir(exist_ok=True)
    qualify(installer := make_installer(copy, version, ROOT / "dist" / f"stochsense-{version}-windows-amd64.exe"))
    print(f"Built and tested {installer} ({installer.stat().st_size / 1e6:.0f} MB).")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
