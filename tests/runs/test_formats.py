"""Every format gives the table that a CSV file does, and runs nothing."""

import gzip
import json
import pickle

import h5py
import numpy as np
import pytest
from arro3 import core
from arro3.io import write_parquet
from numpy.testing import assert_allclose
from scipy.io import savemat

from engine.errors import InputError
from engine.runs.limits import BYTES
from engine.runs.reading import csv_text, read_runs, table_from
from tests.runs.conftest import codes, having


def hdf5(path, arrays, **attributes):
    with h5py.File(path, "w") as file:
        for name, values in arrays.items():
            file[name] = values.astype("S") if values.dtype.kind == "U" else values
            file[name].attrs.update(attributes)


def parquet(path, arrays):
    kinds = {"f": core.DataType.float64(), "U": core.DataType.string()}
    columns = {
        name: core.Array([v if v == v else None for v in a.tolist()], kinds[a.dtype.kind]) for name, a in arrays.items()
    }
    write_parquet(core.Table.from_pydict(columns), path, compression="snappy")


def records(arrays):
    return [
        dict(zip(arrays, row, strict=True)) for row in zip(*(each.tolist() for each in arrays.values()), strict=True)
    ]


def npy(path, values):
    with path.open("wb") as file:
        np.save(file, values)


def npz(path, arrays):
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


WRITERS = {
    "npy": lambda path, arrays: npy(path, np.rec.fromarrays(list(arrays.values()), names=list(arrays))),
    "npz": npz,
    "mat": lambda path, arrays: savemat(path, arrays, appendmat=False, do_compression=True),
    "struct": lambda path, arrays: savemat(path, {"runs": arrays}, appendmat=False),
    "structs": lambda path, arrays: savemat(
        path, {"runs": np.rec.fromarrays(list(arrays.values()), names=list(arrays))}, appendmat=False
    ),
    "h5": lambda path, arrays: hdf5(path, {f"study/{name}": values for name, values in arrays.items()}),
    "parquet": parquet,
    "jsonl": lambda path, arrays: path.write_text("\n".join(map(json.dumps, records(arrays)))),
    "json": lambda path, arrays: path.write_text(json.dumps(records(arrays), indent=1)),
    "gz": lambda path, arrays: path.write_bytes(gzip.compress(csv_text(table_from(arrays)).encode())),
}


@pytest.fixture
def arrays(runs):
    runs["stress"][7] = np.nan
    return {"a": runs["a"], "b": runs["b"], "kind": np.where(runs["c"] < 0.5, "NA", "EU"), "stress": runs["stress"]}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_format_reads_back(tmp_path, arrays, kind):
    WRITERS[kind](tmp_path / "runs.data", arrays)
    table, clean = read_runs(tmp_path / "runs.data"), table_from(arrays)
    assert [(c.name, c.role, c.levels) for c in table.columns] == [(c.name, c.role, c.levels) for c in clean.columns]
    assert_allclose([c.values for c in table.columns], [c.values for c in clean.columns])


@pytest.mark.parametrize("kind", WRITERS)
def test_damage_gives_a_table_or_a_message(tmp_path, arrays, kind):
    WRITERS[kind](path := tmp_path / "runs.data", arrays)
    whole, refused = path.read_bytes(), 0
    for size in np.linspace(9, len(whole) - 9, 12).astype(int):
        path.write_bytes(whole[:size])
        try:
            assert read_runs(path).runs
        except InputError as error:
            refused += "runs.data" in str(error)
    assert refused >= 9


@pytest.mark.parametrize("write", [npz, hdf5, WRITERS["mat"]])
@pytest.mark.parametrize("transposed", [False, True])
def test_matrices_with_their_names(tmp_path, runs, write, transposed):
    x = np.column_stack([runs[name] for name in "abc"])
    arrays = {"X": x.T if transposed else x, "Y": runs["stress"][:, None], "bounds": np.ones((3, 2))}
    write(path := tmp_path / "runs.data", arrays)
    table = read_runs(path)
    assert (having(table, "input"), having(table, "output"), codes(table)) == (
        ["X1", "X2", "X3"],
        ["Y"],
        ["arrays_left_out"],
    )
    write(path, arrays | {"names": np.array(["load", "gap", "c"])})
    assert_allclose(read_runs(path)["gap"].values, runs["b"])


def test_two_bare_arrays_are_inputs_and_output(tmp_path, runs):
    npy(tmp_path / "X.npy", np.column_stack([runs["a"], runs["b"]]))
    npy(tmp_path / "Y.npy", runs["stress"])
    assert read_runs([tmp_path / "X.npy", tmp_path / "Y.npy"]).names == ("x1", "x2", "y")


def test_matlabs_hdf5_is_transposed(tmp_path):
    hdf5(tmp_path / "runs.mat", {"X": np.arange(1200.0).reshape(30, 40)}, MATLAB_class=np.bytes_("double"))
    assert read_runs(tmp_path / "runs.mat")["X1"].values.tolist() == list(range(40))


def test_nested_json(saved, runs):
    rows = ({"params": {"a": r["a"], "b": r["b"]}, "results": {"y": [r["stress"], r["c"]]}} for r in records(runs))
    table = read_runs(saved("\n".join(map(json.dumps, rows))))
    assert (having(table, "input"), having(table, "output")) == (["params.a", "params.b"], ["results.y1", "results.y2"])


class Touching:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_no_pickle_is_loaded_and_no_other_file_is_read(tmp_path, runs):
    objects, path = np.array([Touching(tmp_path / "touched")] * 300), tmp_path / "runs.data"
    npy(path, objects)
    with pytest.raises(InputError, match="could run code"):
        read_runs(path)
    path.write_bytes(pickle.dumps(objects))
    with pytest.raises(InputError, match=r"runs\.data"):
        read_runs(path)
    npz(path, runs | {"extra": objects})
    assert "'extra'" in read_runs(path).warnings[0] and not (tmp_path / "touched").exists()
    hdf5(tmp_path / "other.h5", runs)
    with h5py.File(path, "w") as file:
        file.update(runs | {"linked": h5py.ExternalLink(str(tmp_path / "other.h5"), "a")})
        file.create_dataset("outside", (300,), "f8", external=[(str(tmp_path / "other.h5"), 0, 2400)])
    assert read_runs(path).names == tuple(runs)


def test_the_limits_hold_in_every_format(tmp_path, monkeypatch):
    path = tmp_path / "runs.data"
    for write, arrays, limit in (
        (npz, {"a": np.zeros(1_000_001)}, "rows"),
        (hdf5, {"a": np.zeros((30, 6001))}, "columns"),
    ):
        write(path, arrays)
        with pytest.raises(InputError, match=f"limit of .* {limit}"):
            read_runs(path)
    with h5py.File(path, "w") as file:
        file.create_dataset("vast", (10**6, 5000), "f8")
    with pytest.raises(InputError, match="1 GB"):
        read_runs(path)
    for module in "opening", "typed.arrays", "typed.records":
        monkeypatch.setattr(f"engine.runs.files.{module}.BYTES", BYTES._replace(most=20_000))
    for kind in "npz", "mat", "parquet", "gz":
        WRITERS[kind](path, {"a": np.zeros(20_000), "b": np.ones(20_000)})
        assert path.stat().st_size < 20_000
        with pytest.raises(InputError, match="limit of 20,000 bytes"):
            read_runs(path)


def test_json_below_a_comment_is_not_taken_for_a_text_table(tmp_path):
    (path := tmp_path / "runs.jsonl").write_text("# exported\n" + '{"a": 1, "y": 2}\n' * 30)
    with pytest.raises(InputError, match="line 1 is not a whole JSON object"):
        read_runs(path)
