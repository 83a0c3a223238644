"""A Wine prefix that stands in for Windows 10."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_MINGW, _ICU = "x86_64-w64-mingw32", 78
_COLOUR_PROFILES = "OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile"


def fetch(folder: Path, *packages: str) -> Path:
    """Unpack conda-forge's Windows packages, unless that has been done."""
    if not shutil.which("micromamba"):
        sys.exit("The Windows Python comes from conda-forge. Install micromamba, and run the same command again.")
    if not (folder / "conda-meta" / "history").exists():
        source = "--platform=win-64", "--override-channels", "--channel=conda-forge"
        command = ["micromamba", "create", "--quiet", "--yes", *source, "--prefix", folder, *packages]
        subprocess.run(command, check=True, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
    return folder


@dataclass(frozen=True)
class Prefix:
    folder: Path

    @property
    def drive(self) -> Path:
        return self.folder / "drive_c"

    def run(self, *command: str | Path, cwd: Path | None = None) -> int:
        """Run a Windows program. Its standard streams are pipes, which Python needs under Wine."""
        pipe, joined = subprocess.PIPE, subprocess.STDOUT
        with subprocess.Popen(
            ["wine", *command], cwd=cwd, env=self._variables, stdin=pipe, stdout=pipe, stderr=joined
        ) as process:
            process.stdin.close()
            for line in process.stdout:
                print(line.decode(errors="replace").rstrip(), flush=True)
        return process.returncode

    def wait(self) -> None:
        """Wait until every program has ended."""
        subprocess.run(["wineserver", "--wait"], env=self._variables, check=True)

    @property
    def _variables(self) -> dict[str, str]:
        """With no debugger, a crash ends the program. Nothing is added to the desktop's own menus."""
        overrides = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms=n,b"
        own = {"WINEPREFIX": str(self.folder), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides, "LC_ALL": "C.UTF-8"}
        kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return kept | own | {"WINEPATH": r"C:\Python;C:\Python\Library\bin", "PYTHON_FROZEN_MODULES": "off"}

    def create(self, downloads: Path) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        self.wait()
        for link in [path for path in (self.drive / "users").glob("*/*") if path.is_symlink()]:  # to the real home
            link.unlink()
            link.mkdir()
        self._complete(fetch(downloads / "system", "--no-deps", "ucrt", f"icu={_ICU}"))

    def add_python(self, downloads: Path, version: str) -> None:
        shutil.copytree(fetch(downloads / f"python{version}", f"python={version}"), python := self.drive / "Python")
        for name in "lib", "bin":  # laid out for Linux; the first would hide Lib
            shutil.rmtree(python / name, ignore_errors=True)
        # Wine 8 lacks what these two call, and Python does without them.
        (python / "DLLs" / "_wmi.pyd").unlink()
        with (python / "Lib" / "site.py").open("a") as site:  # read with frozen modules off; pip hides sitecustomize
            site.write("\nimport _winapi\nvars(_winapi).pop('CopyFile2', None)\n")

    def _complete(self, packages: Path) -> None:
        """Add what Windows 10 has and Wine 8 lacks. It goes among the system's files, so none of it is bundled."""
        system, icu = self.drive / "windows" / "system32", packages / "Library" / "bin"
        for path in packages / "ucrtbase.dll", icu / f"icuuc{_ICU}.dll", icu / f"icudt{_ICU}.dll":
            shutil.copyfile(path, system / path.name)
        listing = subprocess.check_output([f"{_MINGW}-objdump", "-p", system / f"icuuc{_ICU}.dll"], text=True)
        converters = sorted(set(re.findall(rf"\b(ucnv_\w+)_{_ICU}$", listing, re.MULTILINE)))
        self._library(system / "icuuc.dll", {name: f"icuuc{_ICU}.{name}_{_ICU}" for name in converters})  # for Qt
        self._library(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})  # for Rust
        self._library(system / "mscms.dll", dict.fromkeys(_COLOUR_PROFILES, "decline"))

    def _library(self, path: Path, exports: dict[str, str]) -> None:
        """Make a library whose functions are other libraries', or only `decline` by returning zero."""
        code, names = self.folder / "decline.o", self.folder / "exports.def"
        subprocess.run(
            [f"{_MINGW}-as", "-o", code], input=b".globl decline\ndecline: xor %eax, %eax\nret\n", check=True
        )
        names.write_text("\n".join(["EXPORTS", *(f"{name} = {target}" for name, target in exports.items()), ""]))
        subprocess.run([f"{_MINGW}-ld", "--shared", "--entry=0", "-o", path, code, names], check=True)
