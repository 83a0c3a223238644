"""A damaged, ambiguous or oversized file gives a message."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest

from engine.errors import InputError
from engine.runs.reading import read_runs

CLEAN = "a,b,y\n" + "".join(f"{i}.5,{i * 7 % 11},{i * i}\n" for i in range(30))


def workbook(cells):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no runs"),
        (CLEAN + "1,2,3,4\n", "line 32 has more values"),
        (CLEAN + "1,about 2,3\n", "line 32, column 'b': 'about 2'"),
        (CLEAN + '1,"2,3\n4,5,6\n', "line 32.*quote"),
        ("a\tb\n1,234\t2\n3,456\t4\n", "which mark is the decimal one"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n9 1 2\n", "line 3 has fewer"),
        ('"BehaviorSpace results"\n"[run number]","1","2"\n"rate","3","4"\n', "table instead"),
        ('"BehaviorSpace results"\n"m.nlogo"\n"rate","[step]","(mean) n"\n"1","2","3"\n', "statistics or lists"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "Export the runs as CSV"),
        ("a,b\n1,2\n".encode("utf-16-le"), "UTF-16 without its mark"),
        ("a,y\n1.5,2,3\n3,4,5\n", "line 1 has 2 names"),
        (bytes(2000), "not a text file"),
        ("a,b\n" + "1,2\n" * 1_002_000, "1,000,000 rows"),
        ("1," * 7000 + "1\n", "6,000 columns"),
        (workbook({"A1": 1, "XFD1048576": 2}), "cells in a sheet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_runs(saved(content))


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "runs.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = 2**30 + 1
    with pytest.raises(InputError, match="1 GB"):
        read_runs(tmp_path / "runs.xlsx")


@pytest.mark.parametrize(
    "original",
    [CLEAN.encode(), b"%a b\n1 2\n3 4\n", workbook({"A1": "a", "A2": 1, "A3": 2})],
    ids=["csv", "table", "xlsx"],
)
def test_damage_gives_a_table_or_a_message(saved, original):
    rng = np.random.default_rng(0)
    refused = 0
    for _ in range(150):
        data = bytearray(original)
        for place in rng.integers(len(data), size=rng.integers(1, 8)):
            data[place : place + rng.integers(4)] = rng.choice(list(b',;"\n\r\t #%.-e\0\xff'), rng.integers(4)).tolist()
        try:
            assert read_runs(saved(bytes(data[: rng.integers(len(data) * 3)]))).runs > 0
        except InputError as error:
            assert "runs.csv" in str(error)
            refused += 1
    assert refused
