import csv
import io
import re
import subprocess
import sys
from functools import cache
from html.parser import HTMLParser

import docx
import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader

from engine.api import analyze
from engine.errors import InputError
from engine.jobs import finish
from guiapp.findings.sheets import save_tables
from guiapp.findings.table import Table
from guiapp.project import Project, save
from guiapp.report import check_report_path, previewing, write_report, writing_report
from guiapp.report.document import Answer, Bullets, Code, Document, Heading
from guiapp.report.formats import html, pdf
from guiapp.report.formats.word import word_file
from tests.report.studies import MODELS, ODD_NAMES, ODD_OUTPUT, QUICK, analysis, composed, runs

SECTIONS = [
    *("Answers", "The evidence", "The answers in detail", "The simulator and its runs", "How to repeat it"),
    *("The method", "Signatures"),
]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = [], [], {}
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        self.texts.setdefault(self.tags[-1] if self.tags else "", []).append(data)


@cache
def document(model):
    return composed(analysis(model))


def prose(made):
    items = [item.text for block in made.blocks if isinstance(block, Bullets) for item in block.items]
    items += [block.text for block in made.blocks if isinstance(block, Answer)]
    return " ".join([*items, *(block for block in made.blocks if isinstance(block, str))])


def pdf_text(contents):
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(contents)).pages)


@pytest.mark.parametrize("model", MODELS)
def test_a_report_opens_with_its_findings_and_the_ranking(model):
    blocks = document(model).blocks
    assert [block.text for block in blocks if isinstance(block, Heading) and not block.minor] == SECTIONS
    assert next(b.text for b in blocks if isinstance(b, Answer) and "drives" in b.question).startswith(ODD_NAMES[0])
    ranking, second, *_ = document(model).figures
    assert ranking.y.categories[0] == ODD_NAMES[0] and second.title.startswith("Predicted") == (model != "direct")
    tables = {block.title for block in blocks if isinstance(block, Table)}
    assert ({"Priors", "Checks"} <= tables) == (model != "direct")
    assert ("Vehtari" in prose(document(model))) == (model != "direct")


def test_the_page_is_self_contained_and_runs_no_name_as_markup():
    page = Page(finish(html.page(document("adaptive"))).decode())
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not {"script", "link", "i"} & set(page.tags)
    assert page.tags.count("svg") == len(document("adaptive").figures)
    assert page.texts["title"] == [f"Sensitivity of {ODD_OUTPUT}"]
    assert set(ODD_NAMES) <= set(page.texts["td"]) & set(page.texts["text"])


def test_the_preview_names_each_of_its_images():
    preview = finish(previewing(analysis("direct"), 0.5))
    assert Page(preview.html).links == list(preview.images)
    assert len(preview.images) == len(document("direct").figures)
    assert all(png.startswith(b"\x89PNG") for png in preview.images.values())


def test_the_pdf_has_selectable_text_vector_figures_and_its_settings(tmp_path):
    write_report(analysis("thesis"), path := tmp_path / "report.pdf")
    reader, text = PdfReader(path), pdf_text(path.read_bytes())
    assert [item.title for item in reader.outline] == SECTIONS
    assert not any(page.images for page in reader.pages)
    assert all(text.count(name) >= 4 for name in ODD_NAMES)  # in two tables, and in figures
    assert "Percentile of the run in its prediction" in text
    assert f"Page {len(reader.pages)}" in text
    assert b'model = "thesis"' in reader.attachments["settings.toml"][0]


def test_the_pdf_survives_any_text():
    awkward = "\U0010fffd\0 <font size=99> " + "w" * 4000
    table = Table("", ("a", "b"), [(awkward, 1.0)] * 8)
    blocks = [Heading(awkward), awkward, table, Code(awkward), document("direct").figures[0]]
    made = Document(awkward[:99], "", "", "", blocks)
    assert (
        docx.Document(io.BytesIO(finish(word_file(made))))
        .tables[0]
        .cell(1, 0)
        .text.endswith("<font size=99> " + "w" * 4000)
    )
    text = pdf_text(finish(pdf.pages(made)))
    assert text.count("[U+10FFFD][U+0000]") == 12
    assert text.count("<font size=99>") == 12


def test_the_workbook_and_the_csv_hold_every_digit_and_no_formula(tmp_path):
    made = analysis("adaptive")
    for name in ("report.xlsx", "report.csv"):
        write_report(made, tmp_path / name)
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    with open(tmp_path / "report.csv", encoding="utf-8-sig", newline="") as file:
        lines = {(row["Input"], row["Measure"]): float(row["Estimate"]) for row in csv.DictReader(file)}
    cells = {(row[1], row[3]): row[5] for row in list(book["Measures"].values)[1:]}
    expected = {(e.name, key): m.estimate for e in made.result.outputs[0].inputs for key, m in e.measures.items()}
    assert cells == pytest.approx(expected, rel=1e-15)
    assert lines == {(name.replace("=1", "'=1"), key): value for (name, key), value in expected.items()}


def test_any_table_is_saved_and_copied_as_text(tmp_path):
    table = Table("a/b: [c]", ("=A1", "n"), [("@x", -1.5), (" +1", None), ("{=1}", np.inf), ("a\tb", 3)])
    assert table.as_text().splitlines() == ["'=A1\tn", "'@x\t-1.5", "' +1\t", "{=1}\tinf", '"a\tb"\t3']
    save_tables([table, table], tmp_path / "tables.xlsx")
    for sheet in (book := openpyxl.load_workbook(tmp_path / "tables.xlsx")):
        assert [(cell.value, cell.data_type) for cell in sheet["A"][:4]] == [
            (t, "s") for t in ("=A1", "@x", " +1", "{=1}")
        ]
    assert len(book.sheetnames) == 2
    with pytest.raises(InputError, match=r"\.csv or \.xlsx"):
        save_tables([table], tmp_path / "tables.txt")


def test_a_table_too_long_for_a_sheet_continues_on_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("guiapp.findings.sheets._MOST_ROWS", 2)
    save_tables([Table("Long", ("n",), [(n,) for n in range(3)])], tmp_path / "long.xlsx")
    sheets = [[row[0] for row in sheet.values] for sheet in openpyxl.load_workbook(tmp_path / "long.xlsx")]
    assert sheets == [["n", 0, 1], ["n", 2]]


def test_many_outputs_get_an_overview_and_a_few_sections():
    data = runs(("a", "b"), "y")
    data |= {f"d[t={t}]": data["y"] + t * data["b"] for t in range(1, 6)} | {"z": data["y"] * data["a"]}
    made = composed(analyze(data, list(data)[2:], ["a", "b"], model="direct"))
    assert "goes into 4 of the 7 outputs: y, d[t=3], d[t=5] and z." in prose(made)
    assert [figure.title for figure in made.figures[:2]] == [
        "What shapes d over time",
        "Mutual information (nats) for each output",
    ]


@pytest.mark.parametrize("model", ["adaptive", "direct"])
def test_categories_and_exact_outputs_are_reported(model):
    data = runs(("a", "b"), "y")
    data["soil"] = np.where(data["b"] > 0.5, "clay", "sand")
    data |= {"state": np.array(["low", "mid", "top"])[np.digitize(data["y"], [1.5, 3])], "twice": 2 * data["a"]}
    made = composed(analyze(data, ["state", "twice"], ["a", "soil"], model=model, sampling=QUICK))
    assert "a fixes twice exactly." in prose(made)
    text = Page(finish(html.page(made)).decode()).texts
    assert {"unbounded, influential", "mid"} <= set(text["text"])
    assert "clay and sand" in text["td"]
    assert not re.search(r"\b(nan|None|inf)\b", " ".join(text["text"] + text["td"] + text["li"]))


def test_a_cancelled_report_leaves_the_old_file(tmp_path):
    (path := tmp_path / "report.html").write_text("old")
    job = writing_report(analysis("direct"), path)
    next(progress for progress in job if progress.stage == "Drawing the figures")
    job.close()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_type_follows_the_extension():
    assert [check_report_path(path) for path in ("-", "a.PDF")] == [".html", ".pdf"]
    with pytest.raises(InputError, match=r"report\.odt.*\.html, \.pdf"):
        check_report_path("report.odt")


def test_a_report_goes_to_standard_output_without_qt(tmp_path):
    save(Project().with_analysis(analysis("direct")), tmp_path / "a.stochsense")
    script = (
        "import sys, guiapp.report as report; assert 'numpy' not in sys.modules; from guiapp.project import load;"
        "report.write_report(load(sys.argv[1]).entries[0].analysis, '-');"
        "assert not {'PySide6', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a.stochsense"], capture_output=True, check=True)
    assert done.stdout == finish(html.page(document("direct")))
