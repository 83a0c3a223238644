"""How kernels are compiled and where the machine code is kept.

numba notices edits to a kernel's own file only. Here the cache is keyed on every source in the kernel's
folder and in this one, so a kernel may call kernels from those two folders and no others.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba.core import caching, codegen, compiler

from engine import __version__

SHIPPED = Path(__file__).with_name("compiled")  # in a bundle: a cache that its build filled
_COMMON = "avx2", "fma", "bmi", "bmi2", "f16c", "lzcnt", "movbe"  # what x86-64-v3 adds; most processors since 2013
_SAFE_FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}  # full fastmath would treat NaN as finite
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}

if SHIPPED.is_dir() and {f"+{each}" for each in _COMMON} <= set(codegen.get_host_cpu_features().split(",")):
    vars(numba.config).update(CPU_NAME="x86-64-v3", CPU_FEATURES="")


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _cached(function, _SAFE_FAST_MATH)


def exact_kernel[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` whose arithmetic rounds exactly as NumPy's does."""
    return _cached(function, False)


def step[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only kernels call, which is quicker without a wrapper for Python or a cache entry."""
    return cast(F, numba.njit(fastmath=_SAFE_FAST_MATH, **_INNER)(function))


def exact_step[F: Callable[..., Any]](function: F) -> F:
    """A `step` whose arithmetic is never reordered."""
    return cast(F, numba.njit(forceinline=True, fastmath={"contract"}, **_INNER)(function))


def _cached[F: Callable[..., Any]](function: F, fastmath: set[str] | bool) -> F:
    dispatcher: Any = numba.njit(fastmath=fastmath, pipeline_class=_Compiler, **_OPTIONS)(function)
    dispatcher._cache = _ForgivingCache(function)
    return cast(F, dispatcher)


class _PrivateLibrary(codegen.JITCodeLibrary):
    """Machine code that calls only its own copies of other functions.

    Otherwise a call goes to whichever copy was loaded first. The copies are optimised apart and round differently,
    so the numbers would depend on what the process had compiled before.
    """

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name.startswith("_ZN") and function.linkage.name == "linkonce_odr":
                function.linkage = "private"  # an "internal" one keeps its name, and other code may be linked to it
        super()._optimize_final_module()


class _Compiler(compiler.Compiler):
    def __init__(self, typing_context: Any, target_context: Any, _: Any, *rest: Any) -> None:
        (library := _PrivateLibrary(target_context.codegen(), "kernel")).enable_object_caching()
        super().__init__(typing_context, target_context, library, *rest)


class _ForgivingCache(caching.FunctionCache):
    """A damaged entry is compiled again, and one that cannot be written is done without."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Two processes that saved at once could give two signatures one file."""
        from filelock import FileLock

        with suppress(Exception), FileLock(cache_folder() / "saving.lock", timeout=10):
            super().save_overload(sig, data)


@cache
def cache_folder() -> Path:
    """STOCHSENSE_CACHE, or this version's folder in the user's cache; a temporary one if that cannot be written."""
    usual = platformdirs.user_cache_path("stochsense", appauthor=False) / __version__
    folder = Path(os.environ.get("STOCHSENSE_CACHE") or usual)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="stochsense-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if numba.config.CPU_NAME == "x86-64-v3":  # type: ignore[attr-defined]
        _seed(folder)
    return folder


def _seed(folder: Path) -> None:
    """Copy in the shipped code that is not there yet."""
    with suppress(OSError):
        for path in (each for each in SHIPPED.rglob("*") if each.is_file()):
            if not (own := folder / path.relative_to(SHIPPED)).exists():
                own.parent.mkdir(exist_ok=True)
                shutil.copyfile(path, own)


@cache
def _fingerprint(folder: Path) -> str:
    sources = sorted(folder.glob("*.py")) + sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._py_file = function.__code__.co_filename

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._function.__module__)

    def get_source_stamp(self) -> str:
        return _fingerprint(Path(self._function.__globals__["__file__"]).parent)

    def get_disambiguator(self) -> str:
        """Name the index by its sources: numba unpickles an old one, whose types may be gone, before it checks."""
        return self.get_source_stamp()[:16]

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> _Locator | None:
        return cls(py_func) if py_func.__module__.startswith("engine.") else None


caching.CacheImpl._locator_classes.insert(0, cast(Any, _Locator))
