"""What the manual points to exists: files, headings, commands, options, controls and fields."""

import re
from functools import cache

import pytest

from engine import answers, estimates, output, result
from engine.record import Record
from guiapp.cli import build_parser
from tests.docs.manual import PAGES, ROOT, blocks, each_of, prose

COMMAND_LINE = ROOT / "docs" / "command-line.md"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_of(PAGES)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]+`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_of(PAGES)
def test_synopses_name_real_commands_and_options(page, capsys):
    for command, rest in re.findall(r"(?m)(?:^    |`)stochsense ([a-z]+)(?![\w.-])([^`\n]*)", prose(page)):
        with pytest.raises(SystemExit, match="0"):
            build_parser().parse_args([command, "--help"])
        named, known = (set(re.findall(r"--\w[\w-]*", t)) for t in (rest.split(" -- ")[0], capsys.readouterr().out))
        assert named <= known, command


def test_every_command_is_described():
    listed = re.findall(r"(?m)^    (\w+)(?:  |$)", build_parser().format_help())
    assert "analyze" in listed
    assert [command for command in listed if f"`stochsense {command}" not in prose(COMMAND_LINE)] == []


@pytest.mark.parametrize(
    ("modules", "page"), [((estimates, output, result), "command-line"), ((answers,), "questions")]
)
def test_every_field_of_a_result_is_described(modules, page):
    records = [
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Record) and kind.__module__ == module.__name__
    ]
    text = prose(ROOT / "docs" / f"{page}.md")
    assert records and [name for kind in records for name in kind.model_fields if f"`{name}`" not in text] == []


@cache
def sources():
    paths = [*(ROOT / "guiapp").rglob("*.py"), ROOT / "resources" / "examples.toml"]
    return "".join(path.read_text("utf-8") for path in paths).replace("&", "").lower()


@each_of([page for page in PAGES if page.parent.name == "tutorials"])
def test_tutorials_name_real_controls(page):
    """In a tutorial, bold type is kept for the window's own words."""
    names = [name for bold in re.findall(r"\*\*(.+?)\*\*", prose(page)) for name in bold.split(" > ")]
    assert names
    assert [name for name in names if f'"{name.lower()}' not in sources()] == []


@each_of(PAGES)
def test_scripts_use_the_one_door(page):
    assert not [block.text for block in blocks(page) if re.search(r"(from|import) (engine|guiapp)\b", block.text)]
