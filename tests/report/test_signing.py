"""What a reviewer needs: a cover, page 1, and several analyses in one report."""

import csv

import docx
import numpy as np
import pytest
from pypdf import PdfReader

from engine import analyze
from engine.runs.failures import failure_warning
from engine.runs.reading import table_from
from guiapp.cli import main
from guiapp.project import load
from guiapp.report import write_report


@pytest.fixture
def crashing():
    """400 runs, of which the four nearest one corner failed."""
    a, b, c = np.random.default_rng(0).random((3, 400))
    y = 3 * a + b
    y[np.argsort(np.minimum(a, b))[-4:]] = np.nan
    return {"a": a, "b": b, "c": c, "y": y}


def test_page_one_has_the_answers_and_a_few_crashes_in_a_corner(crashing, tmp_path):
    write_report(analyze(crashing, "y", model="direct", questions={"limits": ["y > 3"]}), tmp_path / "report.pdf")
    page = " ".join(PdfReader(tmp_path / "report.pdf").pages[0].extract_text().split())
    for part in "Failure depends on", "Left out: 4 runs", "The chance that y > 3", "Keep or fix":
        assert part in page


def test_a_few_crashes_at_random_raise_no_warning(crashing):
    rng, table = np.random.default_rng(0), table_from(crashing, ["y"])
    warned = [failure_warning(rng.permutation(table.failed), table.columns[:3]) for _ in range(300)]
    assert sum(map(bool, warned)) <= 6


def test_a_project_keeps_its_cover_and_reports_on_all_its_analyses(crashing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savez("runs.npz", **crashing)
    head = ["--title", "<b>Boom</b>", "--author", "Structures", "--date", "1 May", "--comments", "Draft"]
    assert main(["analyze", "runs.npz", "--model", "direct", "--project", "p.stochsense", *head]) == 0
    reports = ["--report", "r.docx", "--report", "r.csv", "--report", "r.xlsx"]
    assert main(["analyze", "p.stochsense", "--seed", "5", "--all-analyses", *reports]) == 0
    texts = [paragraph.text for paragraph in docx.Document("r.docx").paragraphs]
    assert texts[:2] == ["<b>Boom</b>", "Structures · 1 May"] and {"Draft", "Analysis: y, with seed 5"} <= set(texts)
    rows = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert {row["Analysis"] for row in rows} == {"y", "y, with seed 5"}
    assert main(["analyze", "runs.npz", "--model", "direct", "--project", "p.stochsense"]) == 0
    assert load("p.stochsense").cover.author == "Structures"
