"""Build the application for this platform in dist/, test it and pack it. `launch.py --bundle` runs this."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from notices import notices
from windows.installer import make_installer

from engine import __version__
from guiapp.selftest import manifest

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
FOLDER = DIST / "stochsense"
ICON = ROOT / "resources" / "icons" / "stochsense.svg"
RELEASE = f"stochsense-{__version__}-{platform.system()}-{platform.machine()}".lower()


def run(*command: str | Path, **variables: str) -> None:
    if subprocess.call(command, cwd=ROOT, env=os.environ | variables):
        sys.exit(f"The build stopped, because this failed: {' '.join(map(str, command))}")


def draw_icons() -> None:
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(BUILD / "stochsense.png"))
    with Image.open(BUILD / "stochsense.png") as image:
        for suffix in ("ico", "icns"):
            image.save(BUILD / f"stochsense.{suffix}")


def freeze() -> set[Path]:
    """Returns the files that the bundle was made from."""
    places = ["--workpath", BUILD, "--distpath", DIST]
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, PACKAGING / "stochsense.spec")
    return set(map(Path, (BUILD / "sources.txt").read_text("utf-8").splitlines()))


def add_documents(folder: Path, sources: set[Path]) -> None:
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    shutil.copy(ROOT / "README.md", folder)
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "NOTICES.txt").write_text(notices(sources), "utf-8")


def qualify(program: Path) -> None:
    """Run the selftest twice with an empty cache. The first compiles the kernels, which the second finds shipped."""
    contents = FOLDER / "_internal"
    (shipped := contents / "engine" / "numerics" / "compiled").mkdir()
    for is_first in True, False:
        (contents / manifest.NAME).write_text(manifest.of(FOLDER), "utf-8")
        with tempfile.TemporaryDirectory() as cache:
            run(program, "selftest", STOCHSENSE_CACHE=cache)
            if is_first:
                shutil.copytree(cache, shipped, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.lock"))
    print(f"The bundle takes {sum(path.lstat().st_size for path in FOLDER.rglob('*')) / 1e6:.0f} MB.")


def for_linux(sources: set[Path]) -> Path:
    for pattern in ("libpython*", "libllvmlite.so", "lib-dynload/*.so"):  # stripping can break libraries in *.libs
        if found := sorted(FOLDER.rglob(pattern)):
            run("strip", "--strip-unneeded", *found)
    add_documents(FOLDER, sources)
    shutil.copytree(PACKAGING / "linux", FOLDER, dirs_exist_ok=True)
    shutil.copy(ICON, FOLDER)
    qualify(FOLDER / "stochsense")
    archive = DIST / f"{RELEASE}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as packed:
        packed.add(
            FOLDER, FOLDER.name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
        )
    return archive


def for_windows(sources: set[Path]) -> Path:
    """An installer if NSIS is installed, and otherwise a zip."""
    add_documents(FOLDER, sources)
    qualify(FOLDER / "stochsense.exe")
    if shutil.which("makensis"):
        return make_installer(ROOT, __version__, DIST / f"{RELEASE}.exe")
    return Path(shutil.make_archive(str(DIST / RELEASE), "zip", DIST, FOLDER.name))


def for_macos(sources: set[Path]) -> Path:
    """The documents lie beside the application, whose signature they would break."""
    disk, image = BUILD / "disk", DIST / f"{RELEASE}.dmg"
    shutil.rmtree(disk, ignore_errors=True)
    shutil.copytree(DIST / "Stochsense.app", disk / "Stochsense.app", symlinks=True)
    (disk / "Applications").symlink_to("/Applications")
    add_documents(disk, sources)
    run(disk / "Stochsense.app/Contents/MacOS/stochsense", "selftest")
    run("hdiutil", "create", "-volname", "Stochsense", "-srcfolder", disk, "-format", "UDZO", "-ov", image)
    return image


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    draw_icons()
    finish = {"linux": for_linux, "win32": for_windows, "darwin": for_macos}[sys.platform]
    release = finish(freeze())
    print(f"Built {release} ({release.stat().st_size / 1e6:.0f} MB).")


if __name__ == "__main__":
    main()
