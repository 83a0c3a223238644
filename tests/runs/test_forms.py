"""Files in every ordinary form give the numbers that were written."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from engine.errors import InputError
from engine.runs.files import text
from engine.runs.options import ImportOptions
from engine.runs.reading import append_runs, read_runs, table_from, write_csv


def contents(table):
    return {c.name: [c.levels[int(v)] if c.levels else v for v in c.values.tolist()] for c in table.columns}


@pytest.mark.parametrize("seed", range(80))
def test_random_forms_read_back(saved, seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    separator = pick(",", ";", "\t", "   ", "|")
    decimal = "." if separator == "," else pick(".", ",")
    values = rng.normal(size=(rng.integers(5, 60), rng.integers(2, 7))) * 10.0 ** rng.integers(-6, 7)
    names = ["time_step", "Débit", "homophily?", "E[MPa]", "Rp0.2", "µ"][: values.shape[1]]
    spell = pick(repr, "{:.17e}".format, lambda value: f"{value:.17E}".replace("E", "D"))
    rows = [names, *pick([], [["[m]"] * len(names)])]
    rows += [[spell(value).replace(".", decimal) for value in row] for row in values.tolist()]
    quote, end = pick("", "", '"'), pick("", separator)
    lines = [separator.join(quote + cell + quote for cell in row) + end for row in rows]
    lines.insert(rng.integers(2, len(lines)), "")
    lines = [*pick([], ["Study", ""], ["# made by a solver, version 2"]), *lines, *pick([], ["", ""])]
    table = read_runs(
        saved(pick("\n", "\r\n", "\r").join(lines).encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")))
    )
    assert table.names == tuple(names)
    assert_array_equal(np.column_stack([column.values for column in table.columns]), values)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('a,b\n"1,234.5",5%\n(2.5),1.0-100\n', {"a": [1234.5, -2.5], "b": [0.05, 1e-100]}),
        ("a;b\n1.234,5;−1\n2 000;3,5\n", {"a": [1234.5, 2000], "b": [-1, 3.5]}),
        ("a,b,c\nTRUE, Euler ,1\nfalse,euler,2\n", {"a": [1, 0], "b": ["Euler", "Euler"], "c": [1, 2]}),
        ("a,a\n1,2\n3,4\n", {"a": [1, 3], "a (2)": [2, 4]}),
        ("1.5,2\n3,4\n", {"column1": [1.5, 3], "column2": [2, 4]}),
        ("a,b\nfurlongs,m\n1,2\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        ("# a b\n1 2\n3 4\n", {"a": [1, 3], "b": [2, 4]}),
        ('"a" "b"\n"1" 5 2\n"2" 3 4\n', {"column1": [1, 2], "a": [5, 3], "b": [2, 4]}),
        ("a,0,10\n1.5,2,3\n4,5,6\n7,8,9\n", {"a": [1.5, 4, 7], "0": [2, 5, 8], "10": [3, 6, 9]}),
        ("a,b\n1,2\na,b\n3,4\n5,6\n7,8\nTotal,20\n", {"a": [1, 3, 5, 7], "b": [2, 4, 6, 8]}),
        ("%  x1 response_fn_1\n1 2 3\n2 4 5\n", {"eval_id": [1, 2], "x1": [2, 4], "response_fn_1": [3, 5]}),
        ("% Version: COMSOL 6\n% L (m)   Mean heat (K)\n1   2\n3   4\n", {"L (m)": [1, 3], "Mean heat (K)": [2, 4]}),
        ('"a,""b"""\n"1,""2"""\n"3,""4"""\n', {"a": [1, 3], "b": [2, 4]}),
        (
            "# ,P1 - h [mm],P2 - f [Hz]\nName,P1\nDP 0,9\n# A change invalidated results.\nName,P2,P1\nDP 1,2,1\n",
            {"Name": ["DP 1"], "P2 - f": [2], "P1 - h": [1]},
        ),
    ],
)
def test_forms(saved, content, expected):
    assert contents(read_runs(saved(content))) == expected


def test_missing_values(saved):
    table = read_runs(saved("a,b\n1,NaN\n2,#N/A\n3,\n4,N/A\n5,inf\n6,failed\n7,1\n8,2\n" + "9,3\n" * 9))
    assert table.failures[0].runs == (1, 2, 3, 4, 5, 6)


def test_netlogo_steps(saved):
    rows = [f'"{run}","{run * 10}","{step}","{run + step}"' for step in range(3) for run in (2, 1) if step <= run]
    path = saved('"BehaviorSpace results"\n"-5","5"\n"[run number]","rate","[step]","sheep"\n' + "\n".join(rows))
    assert read_runs(path)["sheep"].values.tolist() == [2, 4]
    assert read_runs(path, ImportOptions(steps="mean"))["sheep"].values.tolist() == [1.5, 3]
    assert_array_equal(read_runs(path, ImportOptions(steps="series"))["sheep[t=2]"].values, [np.nan, 4])
    assert append_runs(read_runs(path), saved(path.read_text() + "\n", "more.csv")).runs == 4


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks(tmp_path, suffix):
    data = {"a": [1.5, 2, 3, 4], "kind": ["p", "q", "p", "q"], "b": [4, 5, 6.25, 7]}
    with pd.ExcelWriter(tmp_path / f"runs.{suffix}") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="notes", index=False)
        pd.DataFrame(data).to_excel(book, sheet_name="runs", index=False, startrow=2, startcol=1)
    table = read_runs(tmp_path / f"runs.{suffix}")
    assert (contents(table), table.sources[0].sheet, table.sources[0].header_line) == (data, "runs", 3)


def test_joining_and_appending(saved):
    table = read_runs([saved("run,a\n1,5\n2,6\n", "first.csv"), saved("run,b\n1,7\n2,8\n", "second.csv")])
    table = append_runs(table, saved("B,a,run\n1,2,3\n", "more.csv"))
    assert contents(table) == {"run": [1, 2, 3], "a": [5, 6, 2], "b": [7, 8, 1]}
    with pytest.raises(InputError, match="no column 'b'"):
        append_runs(table, saved("a,run\n2,3\n", "narrow.csv"))


@pytest.mark.parametrize("block", [500, 2**22])
def test_written_tables_read_back_exactly(tmp_path, monkeypatch, runs, block):
    monkeypatch.setattr(text, "HEAD_SIZE", block)
    monkeypatch.setattr(text, "BLOCK_SIZE", block)
    labels = ["=1+1", "plain"] * 140 + ['with "quotes", too'] * 20
    table = table_from({"tiny": runs["a"] * 1e-300, "σ, [MPa]": labels} | runs)
    write_csv(table, tmp_path / "runs.csv")
    assert contents(read_runs(tmp_path / "runs.csv")) == contents(table)
    assert ",=" not in (tmp_path / "runs.csv").read_text(encoding="utf-8")
