"""Makes the installer of a Windows bundle. NSIS runs on Linux and on Windows alike."""

import subprocess
from pathlib import Path


def make_installer(root: Path, version: str, path: Path) -> Path:
    """`root` is the checkout in which the bundle was built."""
    names = {"VERSION": version, "FOLDER": root / "dist/stochsense", "ICON": root / "build/stochsense.ico", "OUT": path}
    recipe = Path(__file__).with_name("installer.nsi")
    subprocess.run(["makensis", "-V2", *(f"-D{name}={value}" for name, value in names.items()), recipe], check=True)
    return path
