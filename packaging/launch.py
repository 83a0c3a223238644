"""Run Stochsense from a checkout, first setting up .venv if need be. Needs only the Python in .python-version.

python packaging/launch.py [ARGS...]          the application
python packaging/launch.py --test [ARGS...]   every check and test; ARGS go to pytest
python packaging/launch.py --bundle           build the double-click application in dist/, and test it
python packaging/launch.py --windows          on Linux: build the Windows installer under Wine, and test it
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import threading
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WINDOWS = sys.platform == "win32"
COMPILE = "from engine import compiling, finish; finish(compiling.compiling())"

# What Qt loads from the system on Linux, and the Debian package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WINE_TOOLS = {"wine": "wine", "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64", "makensis": "nsis"}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, quiet: bool = False) -> int:
    """Run a set-up command. Standard output is left to the application."""
    sink = subprocess.DEVNULL if quiet else sys.stderr
    try:
        return subprocess.call(command, cwd=ROOT, stdout=sink, stderr=sink)
    except OSError:
        return 127


def install_system_packages(command: str, attempt: bool = True) -> bool:
    """Run a package manager's command if that needs no password. Otherwise print the line that does."""
    root = os.geteuid() == 0
    as_root = [] if root else ["sudo", "-n"]
    if attempt and (root or run(*as_root, "true", quiet=True) == 0):
        say(f"Installing system packages: {command}")
        if run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", command) == 0:
            return True
    line = command if root else f'sudo sh -c "{command}"'
    say(f"Stochsense needs some system packages. Install them with:\n\n    {line}\n")
    return False


def apt_command(packages: list[str]) -> str:
    return "apt-get update; apt-get install -y --no-install-recommends " + " ".join(packages)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_qt_libraries(on_screen: bool, attempt: bool) -> None:
    """The command line works without them, so going without is no error."""
    wanted = QT_LIBRARIES | (X11_LIBRARIES if on_screen else {})
    missing = [library for library in wanted if not loads(library)]
    if not missing:
        return
    if shutil.which("apt-get"):
        install_system_packages(apt_command([*(wanted[name] for name in missing), "fonts-dejavu-core"]), attempt)
    elif shutil.which("dnf"):
        provides = " ".join(f"'{name}()(64bit)'" for name in missing)
        install_system_packages(f"dnf install -y {provides} dejavu-sans-fonts", attempt)
    else:
        say("The window needs these libraries. Install them with your package manager: " + " ".join(missing))


def tool(name: str) -> Path:
    return ROOT / ".venv" / (f"Scripts/{name}.exe" if WINDOWS else f"bin/{name}")


def version() -> str:
    return "{}.{}".format(*sys.version_info)


def is_python(command: list[str | Path], wanted: str) -> bool:
    """Whether a command starts this version of Python."""
    check = f"import sys; sys.exit(not sys.version.startswith('{wanted}.'))"
    return run(*command, "-S", "-c", check, quiet=True) == 0


def find_python(wanted: str) -> list[str | Path]:
    """Give the command of the version that every library has a build for."""
    command: list[str | Path] = ["py", f"-{wanted}"] if WINDOWS else [f"python{wanted}"]
    if not is_python(command, wanted):
        sys.exit(
            f"Stochsense needs Python {wanted}, and this is {version()}. Install it from python.org or with your "
            "package manager, beside any other version, and run the same command again."
        )
    return command


def start(command: list[str | Path]) -> int:
    """Hand over to a program. Outside Windows it takes this process's place, so that signals reach it."""
    if not WINDOWS:
        os.execvp(command[0], command)
    return subprocess.call(command)


def pip_command() -> list[str | Path]:
    """A pip that installs into .venv. Debian's Python comes without ensurepip, and perhaps without pip."""
    python = tool("python")
    own: list[str | Path] = [python, "-m", "pip"]
    if run(*own, "--version", quiet=True) == 0 or run(python, "-m", "ensurepip", quiet=True) == 0:
        return own
    borrowed: list[str | Path] = [sys.executable, "-m", "pip", "--python", python]
    if run(*borrowed, "--version", quiet=True) == 0:
        return borrowed
    package = f"python3.{sys.version_info.minor}-venv"
    if shutil.which("apt-get") and install_system_packages(apt_command([package])):
        run(python, "-m", "ensurepip")
    return own


def set_up(extra: str = "") -> bool:
    """Make .venv match the declared dependencies and those of an extra, and say whether that took any work."""
    folder, constraints = ROOT / ".venv", ROOT / "packaging" / "constraints.txt"
    declared = b"".join(path.read_bytes() for path in (ROOT / "pyproject.toml", constraints) if path.exists())
    fingerprint = hashlib.sha256(declared).hexdigest()
    stamps = [folder / "installed-application", *([folder / f"installed-{extra}"] if extra else [])]
    origin, unfinished = folder / "installed-at", folder / "unfinished"

    moved = origin.exists() and origin.read_bytes() != os.fsencode(ROOT)  # its scripts name the old place
    broken = unfinished.exists() or moved or not is_python([tool("python")], version())
    if not broken and all(stamp.exists() and stamp.read_text() == fingerprint for stamp in stamps):
        return False

    say(f"Setting up {folder}. This happens once and takes a few minutes.")
    if broken:
        venv.create(folder, clear=True, symlinks=not WINDOWS)
    unfinished.touch()
    origin.write_bytes(os.fsencode(ROOT))
    limits = ["--constraint", str(constraints)] if constraints.exists() else []
    project = f".[{extra}]" if extra else "."
    status = run(*pip_command(), "install", "--disable-pip-version-check", *limits, "--editable", project)
    if status >= 0:  # pip was not killed, so what it left is in order: a failed update keeps .venv usable
        unfinished.unlink()
    if status:
        sys.exit("Set-up failed; the reason is above. Run the same command again to continue.")
    for stamp in stamps:
        stamp.write_text(fingerprint)
    return True


def test(arguments: list[str]) -> int:
    """Run every check, even after one fails."""
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "--numprocesses", "logical", *arguments],
    ]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    environment["PATH"] = os.pathsep.join([str(tool("python").parent), *os.get_exec_path()])
    failed = []
    compiling = threading.Thread(target=run, args=(tool("python"), "-c", COMPILE), kwargs={"quiet": True})
    compiling.start()
    for name, *options in checks:
        if name == "pytest":  # each of its processes would otherwise compile the same kernels
            compiling.join()
        title = " ".join([name, *options])
        say(f"\n== {title}")
        if subprocess.call([tool(name), *options], cwd=ROOT, env=environment):
            failed.append(title)
    say("\nFailed: " + ", ".join(failed) if failed else "\nEvery check passed.")
    return int(bool(failed))


def bundle() -> int:
    """On Linux, PyInstaller needs objdump, and copies Qt's system libraries from this machine."""
    if sys.platform == "linux":
        provide_qt_libraries(on_screen=True, attempt=True)
        if not shutil.which("objdump") and shutil.which("apt-get"):
            install_system_packages(apt_command(["binutils"]))
        if not all(map(loads, QT_LIBRARIES | X11_LIBRARIES)):
            sys.exit("Without those libraries the bundle could not open its window.")
    return subprocess.call([tool("python"), ROOT / "packaging" / "bundle.py"])


def windows(arguments: list[str]) -> int:
    if not all(map(shutil.which, WINE_TOOLS)) and not install_system_packages(
        apt_command([*WINE_TOOLS.values(), "wine64"])
    ):
        return 1
    return subprocess.call([sys.executable, ROOT / "packaging" / "windows" / "build.py", *arguments])


def main(arguments: list[str]) -> int:
    if version() != (wanted := (ROOT / ".python-version").read_text().strip()):
        return start([*find_python(wanted), Path(__file__).resolve(), *arguments])
    if arguments == ["--bundle"]:
        set_up("bundle")
        return bundle()
    if arguments[:1] == ["--windows"]:
        return windows(arguments[1:])
    testing = arguments[:1] == ["--test"]
    fresh = set_up("test" if testing else "")
    if sys.platform == "linux":
        provide_qt_libraries(
            on_screen=not testing and "DISPLAY" in os.environ, attempt=fresh or testing or not arguments
        )
    if testing:
        return test(arguments[1:])
    return start([tool("python"), ROOT / "main.py", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
