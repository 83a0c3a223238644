"""A report as a list of blocks. All of its text is plain: each format escapes it in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from guiapp.charts.chart import Chart, Figure, Panels
from guiapp.findings.sentences import Finding
from guiapp.findings.table import Table


@dataclass(frozen=True)
class Heading:
    text: str
    minor: bool = False


@dataclass(frozen=True)
class Bullets:
    """A bulleted list of findings. Warnings stand out, above the rest."""

    items: Sequence[Finding]


@dataclass(frozen=True)
class Answer:
    """A paragraph that opens with its question."""

    question: str
    text: str


@dataclass(frozen=True)
class Code:
    """Text to be copied exactly. With a `file_name`, the report also offers it as a file."""

    text: str
    file_name: str = ""


type Block = Heading | str | Answer | Bullets | Code | Table | Figure  # a str is a paragraph


@dataclass(frozen=True)
class Document:
    title: str
    byline: str
    subtitle: str
    author: str
    blocks: Sequence[Block]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Chart | Panels)]


def bullets(texts: Sequence[str]) -> list[Block]:
    return [Bullets([Finding(text) for text in texts])] if texts else []
