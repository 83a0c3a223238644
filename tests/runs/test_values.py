"""Cells that are not what they first look like."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from xlsxwriter import Workbook

from engine.runs.reading import append_runs, read_points, read_runs, table_from
from tests.runs.conftest import codes, having


def texts(column):
    return [column.levels[int(code)] if code == code else None for code in column.values]


@pytest.mark.parametrize(
    "labels",
    [["NA", "EU", "APAC"], ["Na", "K", "Ca"], ["N/A", "low", "high"], ["3.1", "3.10", "3.2"], ["01", "1", "2"]],
    ids="-".join,
)
@pytest.mark.parametrize("block", [600, 2**22])
def test_labels_stay_as_they_are_written(read, runs, labels, block, monkeypatch):
    monkeypatch.setattr("engine.runs.files.text.HEAD_SIZE", block)
    monkeypatch.setattr("engine.runs.files.text.BLOCK_SIZE", block)
    written = np.repeat(labels, 100).tolist()
    assert texts(read({"a": runs["a"], "kind": written, "y": runs["stress"]})["kind"]) == written


def test_numbers_that_two_programs_wrote_stay_numbers(read):
    assert read({"a": ["1.5", "2.5", "1.50", "2.50"], "y": [1, 2, 3, 4]})["a"].values.tolist() == [1.5, 2.5] * 2


def test_a_chosen_category_keeps_its_spelling(read):
    written = ["3.10", "01", "true", "5%"]
    table = read({"kind": written, "y": [1, 2, 3, 4]}, kinds={"kind": "category"})
    assert (texts(table["kind"]), codes(table)) == (written, [])


def test_further_files_keep_the_labels(read, saved):
    table = read({"solver": ["3.1", "3.10", "3.2"], "y": [1, 2, 3]})
    more = saved("solver,y\n3.10,4\n", "more.csv")
    assert (
        texts(append_runs(table, more)["solver"])[-1] == texts(read_points(more, table.columns)["solver"])[0] == "3.10"
    )


def test_na_is_missing_in_an_output_and_in_remarks(read, runs):
    y, remarks = np.tile(["pass", "fail", "NA"], 100), np.where(runs["b"] < 0.1, "restarted", "NA")
    remarks[0] = "slow"
    table = read({"a": runs["a"], "remark": remarks, "y": y})
    assert (table.failed_runs, table["y"].levels, having(table, "input")) == (100, ("fail", "pass"), ["a"])


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (
            ["0:00:01.5", "27:00:00", "1 day, 0:01:00", "0 days 00:00:47.25", "-0:01:00"],
            [1.5, 97200, 86460, 47.25, -60],
        ),
        (["1970-01-02", "1970-02-01 12:00", "1970-01-01T06:00:00+06:00"], [1, 31.5, 0]),
        (["13/01/1970", "01/02/1970"], [12, 31]),
        (["1/13/1970 6:00 PM", "2/1/1970 6:00 AM"], [12.75, 31.25]),
        (["2 Jan 1970", "01-Feb-1970 12:00:00", "March 1, 1970", "02-Jan-00"], [1, 31.5, 59, 10958]),
        (["02.01.1970", "01.02.1970"], [1, 31]),
    ],
)
def test_times_are_numbers(read, written, numbers):
    assert_allclose(read({"a": range(len(written)), "t": written})["t"].values, numbers)


def test_ambiguous_dates_and_ratios_stay_text(read):
    table = read(
        {"a": range(24), "day": [f"{1 + n % 12}/{1 + n // 12}/2024" for n in range(24)], "mix": ["1:10", "1:20"] * 12}
    )
    assert table["day"].levels and table["mix"].levels == ("1:10", "1:20") and "unread_times" in codes(table)


def test_a_workbooks_duration_is_the_output_and_its_timestamp_an_id(tmp_path, runs):
    with Workbook(tmp_path / "runs.xlsx") as book:
        sheet, stamp, hours = (
            book.add_worksheet(),
            *(book.add_format({"num_format": f}) for f in ("yyyy-mm-dd hh:mm", "[h]:mm:ss")),
        )
        sheet.write_row(0, 0, ["when", "a", "b", "makespan"])
        for row, (a, b) in enumerate(zip(runs["a"], runs["b"], strict=True), 1):
            sheet.write_datetime(row, 0, dt.datetime(2025, 1, 1) + dt.timedelta(minutes=row), stamp)
            sheet.write_row(row, 1, [a, b])
            sheet.write_number(row, 3, 2 * a + b, hours)
    table = read_runs(tmp_path / "runs.xlsx")
    assert [column.role for column in table.columns] == ["id", "input", "input", "output"]
    assert_allclose(table["makespan"].values, 86400 * (2 * runs["a"] + runs["b"]), atol=0.01)


def test_times_in_a_dataframe():
    table = table_from({"day": pd.to_datetime(["1970-01-03", None]), "t": pd.to_timedelta([2, 3], "min")})
    assert_allclose([column.values for column in table.columns], [[2, np.nan], [120, 180]])


def test_complex_numbers_give_their_parts(saved):
    table = read_runs(
        saved("% Version: COMSOL 6\n% L (m)   Impedance, port 1 (Ω)\n1   1.2+0.01i\n2   3\n3   4-2e-1i\n")
    )
    assert_allclose([column.values for column in table.with_role("output")], [[1.2, 3, 4], [0.01, 0, -0.2]])
