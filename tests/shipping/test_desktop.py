import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from guiapp.cli import main

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform != "linux", reason="the script is for Linux desktops")
def test_the_desktop_entry_is_added_and_removed(tmp_path):
    folder, home = tmp_path / "Données 100% $x", tmp_path / "home"
    shutil.copytree(ROOT / "packaging" / "linux", folder)
    shutil.copy(ROOT / "resources" / "icons" / "stochsense.svg", folder)
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    subprocess.run([folder / "install.sh"], env=environment, check=True)
    entry = (home / ".local/share/applications/stochsense.desktop").read_text("utf-8")
    assert rf'Exec="{tmp_path}/Données 100%% \\$x/stochsense" %F' in entry.splitlines()
    assert (home / ".local/bin/stochsense").readlink() == folder / "stochsense"
    subprocess.run([folder / "install.sh", "--remove"], env=environment, check=True)
    assert not list(home.rglob("stochsense*"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves Qt's libraries to the system")
@pytest.mark.parametrize(
    ("library", "package"), [("libxcb-icccm.so.4", "libxcb-icccm4"), ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0")]
)
def test_a_missing_library_is_named_with_its_package(library, package, monkeypatch, capsys):
    def lacking(path):
        raise OSError(f"{library}: cannot open shared object file: No such file or directory")

    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr("ctypes.CDLL", lacking)
    assert main([]) == 2 and capsys.readouterr().err.endswith(f"apt-get install {package}\n")
