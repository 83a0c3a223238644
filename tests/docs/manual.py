"""The pages of the manual, and their parts."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_FENCED = re.compile(r'^( *)```(\w*)(?: title="(.+?)")?\n(.*?)^\1```$', re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    file: str  # from title="NAME" after the language: the block shows a file of that name
    text: str
    lines_before: int


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page):
    text = page.read_text("utf-8")
    return [
        Block(match[2], match[3] or "", re.sub(f"(?m)^{match[1]}", "", match[4]), text.count("\n", 0, match.start(4)))
        for match in _FENCED.finditer(text)
    ]


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def commands(block):
    """The arguments of each `stochsense` command in a shell block."""
    lines = block.text.replace("\\\n", " ").splitlines() if block.language == "sh" else []
    return [shlex.split(line, comments=True)[1:] for line in lines if line.split()[:1] == ["stochsense"]]
