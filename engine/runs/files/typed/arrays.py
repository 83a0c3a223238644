"""Files of named arrays: NumPy's, MATLAB's and HDF5."""

import re
import struct
import zlib
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np

from engine.arrays import Array
from engine.errors import InputError
from engine.jobs import Job, Progress
from engine.runs.files.typed.records import Fields, fields_of
from engine.runs.limits import BYTES, COLUMNS

_COMPRESSED, _PIECE = 15, 2**16  # the type of a MAT-file's element; bytes that are unpacked at a time


def read_numpy(stream: BinaryIO, file: str) -> Job[Fields]:
    yield Progress(f"Reading {file}")
    if re.match(rb"\x93NUMPY.{4}[^}]*'\|O'", stream.read(4096), re.S):
        raise InputError(f"{file} holds Python objects, and loading those could run code. Save plain arrays instead.")
    stream.seek(0)
    if isinstance(loaded := np.load(stream, allow_pickle=False), np.ndarray):
        return {"": loaded}
    BYTES.check(sum(member.file_size for member in loaded.zip.infolist()), file)
    fields: Fields = dict.fromkeys(loaded.files)
    for name in fields:
        with suppress(ValueError):  # it is a pickle
            fields[name] = np.asarray(loaded[name])
        yield Progress(f"Reading {file}")
    return fields


def read_matlab(stream: BinaryIO, file: str) -> Job[Fields]:
    """Read a MAT-file of version 5 to 7."""
    from scipy.io import loadmat

    yield from _check_unpacked_size(stream, file)
    stream.seek(0)
    variables = {name: value for name, value in loadmat(stream, simplify_cells=True).items() if name[:2] != "__"}
    return (yield from _variables(variables, "", file))


def _variables(variables: dict[str, Any], prefix: str, file: str) -> Job[Fields]:
    from scipy.io.matlab import MatlabOpaque
    from scipy.sparse import issparse

    fields: Fields = {}
    for name, value in variables.items():
        if isinstance(value, MatlabOpaque):
            raise _closed_object(file)
        if isinstance(value, dict):
            fields |= yield from _variables(value, f"{prefix}{name}.", file)
        elif isinstance(value, list) and all(isinstance(each, dict) for each in value):
            fields |= yield from fields_of(({prefix + name: each} for each in value), file)
        else:
            fields[prefix + name] = None if issparse(value) or isinstance(value, list) else np.asarray(value)
    return fields


def _closed_object(file: str) -> InputError:
    return InputError(
        f"{file} holds a table, a string array or another object, which only MATLAB can read. "
        "Save a table with writetable, or as a struct of columns with table2struct(t, 'ToScalar', true)."
    )


def _check_unpacked_size(stream: BinaryIO, file: str) -> Job[None]:
    stream.seek(126)
    order, size = "<" if stream.read(2) == b"IM" else ">", 0
    while len(tag := stream.read(8)) == 8:
        kind, length = struct.unpack(order + "II", tag)
        end, unpacker = stream.tell() + length, zlib.decompressobj()
        while kind == _COMPRESSED and (piece := stream.read(min(end - stream.tell(), _PIECE))):
            BYTES.check(size := size + len(unpacker.decompress(piece)), file)
            yield Progress(f"Checking {file}")
        stream.seek(end)


def read_hdf5(stream: BinaryIO, file: str) -> Job[Fields]:
    """Read HDF5, as h5py, pandas and MATLAB from version 7.3 write it."""
    import h5py

    with h5py.File(stream, "r") as root:
        items: dict[str, Any] = {}
        root.visititems(items.__setitem__)  # follows no link
        COLUMNS.check(len(items) // 10, file)
        sets = {name: item for name, item in items.items() if isinstance(item, h5py.Dataset)}
        BYTES.check(sum((item.size or 0) * max(item.dtype.itemsize, 8) for item in sets.values()), file)
        if any("MATLAB_object_decode" in item.attrs for item in sets.values()):
            raise _closed_object(file)
        fields: Fields = {}
        for name in (name for name in sets if not name.startswith("#")):
            fields[name] = _values(sets[name])
            yield Progress(f"Reading {file}")
        frames = [name for name, item in items.items() if item.attrs.get("pandas_type") in (b"frame", b"frame_table")]
    return _frame(fields, frames, file) if frames else fields


def _values(item: Any) -> Array | None:
    import h5py

    if item.external or item.is_virtual or item.shape is None:  # its values are in other files, or nowhere
        return None
    if h5py.check_ref_dtype(item.dtype):
        cells = [item.file[each] for each in item[()].ravel()]
        is_text = all(cell.attrs.get("MATLAB_class") == b"char" for cell in cells)
        return np.array([_values(cell) for cell in cells]).ravel() if is_text else None
    if item.attrs.get("MATLAB_class") == b"char":
        return np.array(["".join(map(chr, row)) for row in item[()].T])
    if item.dtype == object and not h5py.check_string_dtype(item.dtype):
        return None
    return np.asarray(item[()]).T if "MATLAB_class" in item.attrs else np.asarray(item[()])


def _frame(fields: Fields, frames: list[str], file: str) -> Fields:
    """Put together a DataFrame that pandas stored in blocks. Its texts are pickles, and so stay unread."""
    own = {name.removeprefix(f"{frames[0]}/"): values for name, values in fields.items()}
    if len(frames) > 1 or (names := own.get("axis0")) is None:
        raise InputError(f"{file} holds several DataFrames, or one whose names are pickled. Save it with to_parquet.")
    columns: Fields = {}
    for key, items in own.items():
        if (
            key.endswith("_items")
            and items is not None
            and (block := own[key.replace("_items", "_values")]) is not None
        ):
            columns |= dict(zip(items.astype(str).tolist(), block.T, strict=True))
    return {name: columns.get(name) for name in names.astype(str).tolist()}
