# PyInstaller's recipe for Linux, Windows and macOS. bundle.py makes the icons and then runs it.
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import collect_data_files

from engine import __version__

PACKAGING = Path(SPECPATH)
ROOT = PACKAGING.parent
BUILD = ROOT / "build"

# Pages and the Python API import by name, which PyInstaller cannot follow.
OWN_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("engine", "guiapp", "resources")
    for path in sorted((ROOT / package).rglob("*.py"))
]

# What our libraries import only if it happens to be installed, or for features that Stochsense does not use.
UNUSED = """
    _pytest pytest hypothesis mypy pydantic.mypy setuptools pkg_resources distutils pip
    dask distributed fsspec tornado jinja2 yaml rich pygments click openpyxl odf defusedxml pywt dill multiprocess
    tkinter _tkinter curses readline sqlite3 pydoc_data lib2to3 xmlrpc numpy.f2py.tests numba.tests
    numba.np.ufunc.tbbpool numba.np.ufunc.omppool PIL._avif PIL._webp PIL._imagingcms PIL._imagingft PIL._imagingtk
    PySide6.QtDBus PySide6.QtNetwork pyqtgraph.opengl pyqtgraph.examples pyqtgraph.jupyter
""".split()

# Qt links to these, and PyInstaller leaves them to the system lest they clash with its graphics drivers.
# Stochsense draws without OpenGL and so loads no driver; with them it runs where no desktop is installed.
LINKED_BY_QT = ["libGL.so.1", "libEGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1"]


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    fields = dict.fromkeys(["ProductName", "FileDescription"], "Stochsense")
    fields |= dict.fromkeys(["ProductVersion", "FileVersion"], __version__)
    table = info.StringTable("040904B0", [info.StringStruct(*field) for field in fields.items()])
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])],
    )


def executable(name, **options):
    """Each runs main.py, so each also serves as a worker for the user's own simulator."""
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    hiddenimports=OWN_MODULES,
    excludes=UNUSED,
    binaries=[(resolve_library_path(name), ".") for name in LINKED_BY_QT if sys.platform == "linux"],
    datas=[
        *collect_data_files("resources"),
        *collect_data_files("scipy.stats", includes=["*.npz"]),  # without it, Sobol points are silently all equal
    ],
    module_collection_mode={"engine": "pyz+py"},  # the kernels' cache is keyed on their sources
    runtime_hooks=[str(PACKAGING / "hooks" / "remember_environment.py")],
    hookspath=[str(PACKAGING / "hooks")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
DEAD_WEIGHT = {"translations", "sample_data", "datasets", "tests"}
analysis.datas = [entry for entry in analysis.datas if DEAD_WEIGHT.isdisjoint(Path(entry[0]).parts)]
analysis.binaries = [entry for entry in analysis.binaries if Path(entry[0]).name != "opengl32sw.dll"]
if sys.platform == "linux":  # where Python and Qt need the same library, Python's own may be newer than the system's
    own = Path(sys.base_prefix, "lib")
    analysis.binaries = [
        (name, str(own / name) if kind == "BINARY" and (own / name).is_file() else source, kind)
        for name, source, kind in analysis.binaries
    ]
modules = PYZ(analysis.pure)

if sys.platform == "win32":
    details = {"icon": str(BUILD / "stochsense.ico"), "version": windows_version()}
    programs = [executable("stochsense", **details), executable("stochsensew", console=False, **details)]
elif sys.platform == "darwin":
    programs = [executable("stochsense", console=False, entitlements_file=str(PACKAGING / "macos/entitlements.plist"))]
else:
    programs = [executable("stochsense")]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="stochsense", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Stochsense.app",
        icon=str(BUILD / "stochsense.icns"),
        bundle_identifier="org.stochsense.Stochsense",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )

# For the licence notices: the file that each bundled piece came from.
sources = [source for _, source, kind in (*analysis.pure, *analysis.binaries, *analysis.datas) if kind != "SYMLINK"]
(BUILD / "sources.txt").write_text("\n".join(filter(None, sources)), "utf-8")
