"""Reading runs, writing reports and figures, and keeping a project."""

import io
from collections.abc import Callable
from pathlib import Path

from engine.runs.reading import read_runs
from guiapp.charts.ranking import ranking_chart
from guiapp.findings.numbers import point
from guiapp.project import load, save
from guiapp.report import save_figure, write_report
from guiapp.selftest.bench import Bench, require

_NAMES = ("débit", "y")
_ROWS = [(n / 8, n * n % 17 / 4) for n in range(1, 41)]


def text_table(bench: Bench) -> str:
    lines = [";".join(map(str, row)).replace(".", ",") for row in (_NAMES, *_ROWS)]
    (path := bench.folder / "runs.csv").write_text("\n".join(lines), "utf-8")
    return _read_back(path) + " with semicolons and decimal commas"


def workbook(bench: Bench) -> str:
    from xlsxwriter import Workbook

    with Workbook(path := bench.folder / "runs.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate((_NAMES, *_ROWS)):
            sheet.write_row(number, 0, row)
    return _read_back(path)


def typed_files(bench: Bench) -> str:
    import h5py
    import numpy as np
    from arro3 import core, io
    from scipy.io import savemat

    columns = dict(zip(("debit", "y"), np.array(_ROWS).T.copy(), strict=True))
    paths = [bench.folder / f"runs.{suffix}" for suffix in ("npz", "mat", "h5", "parquet")]
    np.savez(paths[0], **columns)
    savemat(paths[1], columns)
    with h5py.File(paths[2], "w") as file:
        file.update(columns)
    io.write_parquet(core.Table.from_pydict({name: core.Array(each) for name, each in columns.items()}), paths[3])
    return ", ".join(f"{_read_back(path, tuple(columns))} from {path.suffix}" for path in paths)


def _read_back(path: Path, names: tuple[str, ...] = _NAMES) -> str:
    table = read_runs([path])
    require(table.names == names, f"the columns were read as {table.names}")
    require(list(zip(*(column.values for column in table.columns), strict=True)) == _ROWS, "the values changed")
    return f"{table.runs} runs"


def report(suffix: str, bench: Bench) -> str:
    """Check that a report, read back, states the estimate: rounded for readers, or in full in a table."""
    write_report(bench.analysis, path := bench.folder / f"report{suffix}")
    estimate = bench.analysis.result.outputs[0].inputs[0].measures["mi"]
    text = _TEXT_OF[suffix](path)
    require(point(estimate) in text or str(estimate.estimate)[:6] in text, "the mutual information is not in it")
    return f"{path.stat().st_size:,} bytes"


def _pdf_text(path: Path) -> str:
    from pypdf import PdfReader

    return "".join(page.extract_text() for page in PdfReader(path).pages)


def _word_text(path: Path) -> str:
    from docx import Document

    return " ".join(cell.text for table in Document(str(path)).tables for row in table.rows for cell in row.cells)


def _workbook_text(path: Path) -> str:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
    return str([book.get_sheet_by_name(name).to_python() for name in book.sheet_names])


_TEXT_OF: dict[str, Callable[[Path], str]] = {
    ".html": lambda path: path.read_text("utf-8"),
    ".pdf": _pdf_text,
    ".docx": _word_text,
    ".xlsx": _workbook_text,
    ".csv": lambda path: path.read_text("utf-8"),
}


def figures(bench: Bench) -> str:
    for suffix, mark in {"png": b"\x89PNG", "svg": b"<svg", "pdf": b"%PDF"}.items():
        save_figure(ranking_chart(bench.analysis.result.outputs[0]), path := bench.folder / f"figure.{suffix}")
        require(mark in path.read_bytes()[:1000], f"{path.name} is not of that type")
    return "PNG, SVG and PDF"


def project(bench: Bench) -> str:
    save(bench.project, path := bench.folder / "study.stochsense")
    reopened, original = load(path).entries[0].analysis, bench.analysis
    require(reopened.result == original.result, "the result changed")
    require((reopened.study.table["y"].values == original.study.table["y"].values).all(), "the runs changed")
    require(reopened.fits.keys() == original.fits.keys(), "the chains were lost")
    return "the same runs and result"
