"""Telling labels from the numbers, and the missing values, that they look like."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.runs.files.spelling import Cell

NOT_APPLICABLE = re.compile(r"n/?a", re.I)
MOST_SPELLINGS = 200
_VERSION, _PADDED = re.compile(r"[1-9]\d*\.\d*[1-9]0*"), re.compile(r"\d+")


class Coded(NamedTuple):
    """Cells as the distinct ones, and each row's place among them."""

    cells: list[Cell]
    codes: Array

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> Coded:
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        return cls(list(places), np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)))


@dataclass
class Spellings:
    """A column's cells as they were written, gathered block by block."""

    is_wanted: bool  # however many there are
    places: dict[Cell, int] = field(default_factory=dict)
    blocks: list[Array] = field(default_factory=list)

    def add(self, block: Coded) -> None:
        places = [self.places.setdefault(cell, len(self.places)) for cell in block.cells]
        self.blocks.append(np.array(places, np.int32)[block.codes])

    def whole(self) -> Coded:
        return Coded(list(self.places), np.concatenate(self.blocks))


def twins(texts: Sequence[str]) -> list[str]:
    """Find labels that would be one number, as the versions 3.1 and 3.10 and the codes 1 and 01 would.

    If all of several values have twins, two programs wrote the same numbers.
    """
    numbers = {text: float(text) for text in texts if _VERSION.fullmatch(text) or _PADDED.fullmatch(text)}
    counts = Counter(numbers.values())
    found = [text for text, number in numbers.items() if counts[number] > 1]
    return [] if len(found) == len(numbers) and len(counts) > 1 else found


def na_is_a_label(others: Sequence[str], share: float) -> bool:
    """Whether NA names something, given its share of the rows: it does unless it fills most of a column of remarks."""
    return share <= 0.5 or all(len(word) <= 2 or (len(word) <= 5 and word.isupper()) for word in others)
