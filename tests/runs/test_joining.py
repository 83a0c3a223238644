"""Files side by side."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.errors import InputError
from engine.runs.reading import read_runs
from engine.runs.selection import Selection, select
from tests.runs.conftest import codes, having

KEPT = np.random.default_rng(2).permutation(300)[:285]
NUMBERS = np.arange(300)
KEYS = {
    "real_name": np.array([*map(str, range(299)), "base"]),
    "k": 1000 + NUMBERS,
    "deck": np.array([f"job-{n:03}.inp" for n in NUMBERS]),
    "": NUMBERS,
}


@pytest.mark.parametrize("name", KEYS)
@pytest.mark.parametrize("rows", [KEPT, NUMBERS[::-1]], ids=["some", "all"])
def test_runs_are_matched_by_their_key(read, runs, name, rows):
    stress = runs.pop("stress")
    table = read({name: KEYS[name]} | runs, {name: KEYS[name][rows], "stress": stress[rows]})
    (sample,) = select(table, Selection())
    assert (sample.names, table.failed_runs) == (("a", "b", "c"), 300 - len(rows))
    assert_allclose(sample.y, stress[np.sort(rows)])
    assert_allclose(sample.x[:, 0], runs["a"][np.sort(rows)])
    assert ("unmatched_runs" in codes(table)) == (len(rows) < 300)


@pytest.mark.parametrize("names", [("RunID", "run_id"), ("case", "sample")])
def test_a_key_may_be_named_otherwise_in_each_file(read, runs, names):
    stress = runs.pop("stress")
    table = read({names[0]: NUMBERS} | runs, {names[1]: KEPT, "stress": stress[KEPT]})
    assert_allclose(table["stress"].values[KEPT], stress[KEPT])
    assert (having(table, "input"), having(table, "output")) == (["a", "b", "c"], ["stress"])


def test_shared_inputs_serve_as_the_key(read, runs):
    table = read({name: runs[name] for name in "abc"}, {"a": runs["a"][KEPT], "stress": runs["stress"][KEPT]})
    assert_allclose(table["stress"].values[KEPT], runs["stress"][KEPT])
    assert having(table, "input") == ["a", "b", "c"]


def test_a_key_of_two_columns(read, runs):
    keys, stress = {"point": NUMBERS // 3, "rep": NUMBERS % 3}, runs.pop("stress")
    table = read(keys | runs, {name: values[KEPT] for name, values in (keys | {"stress": stress}).items()})
    assert_allclose(table["stress"].values[KEPT], stress[KEPT])


def test_settings_are_repeated_for_their_replicates(read, runs):
    points = KEPT % 30
    table = read({"point": NUMBERS[:30], "a": runs["a"][:30]}, {"point": points, "stress": runs["stress"][:285]})
    assert_allclose(table["a"].values, runs["a"][points])
    assert having(table, "input") == ["a"]


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        ({"run": NUMBERS}, {"run": NUMBERS + 1}, "number their runs differently"),
        ({"run": NUMBERS}, {"run": [f"r{n}" for n in NUMBERS]}, "number their runs differently"),
        ({"solver": NUMBERS % 3}, {"solver": NUMBERS // 100}, "not the same runs"),
        ({"load": np.sqrt(NUMBERS + 0.3)}, {"load": np.sqrt(NUMBERS[::-1] + 0.3).round(5)}, "not the same runs"),
        ({"": NUMBERS}, {"": NUMBERS[:285]}, "which belong together"),
    ],
)
def test_a_doubtful_join_is_refused(read, runs, left, right, message):
    with pytest.raises(InputError, match=message):
        read(left | {"a": runs["a"]}, right | {"stress": runs["stress"][: len(pd.DataFrame(right))]})


def test_files_with_no_key_go_row_for_row(saved):
    table = read_runs([saved("a,cost\n1,5.5\n2,6.5\n", "first.csv"), saved("b,cost\n4,7.5\n3,8.5\n", "second.csv")])
    assert_array_equal([column.values for column in table.columns], [[1, 2], [5.5, 6.5], [4, 3], [7.5, 8.5]])
