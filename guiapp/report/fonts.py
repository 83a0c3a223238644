"""Which font draws each letter. DejaVu Sans comes with matplotlib; installed fonts stand in where it has gaps."""

import unicodedata
from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

FAMILY = "DejaVu Sans"
_STAND_IN = "STIXGeneral"  # also comes with matplotlib; tried first, so that symbols look alike everywhere


def bundled(name: str) -> str:
    return str(Path(get_data_path(), "fonts", "ttf", f"{name}.ttf"))


def visible(text: str) -> str:
    """Spell out control characters, which no format can show, by their numbers."""
    return "".join(_spelled(letter) if _is_control(letter) else letter for letter in text)


def drawable(text: str) -> str:
    """Spell out control characters and the letters that no installed font has, so that none vanishes."""
    return "".join(letter if letter == "\n" or font_for(letter) else _spelled(letter) for letter in visible(text))


@cache
def font_for(letter: str) -> tuple[str, str] | None:
    """The family and the file of the first font that has the letter."""
    return next((font for font in _candidates() if ord(letter) in _coverage(font[1])), None)


def _is_control(letter: str) -> bool:
    return letter != "\n" and (unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff")


def _spelled(letter: str) -> str:
    return " " if letter in "\t\r" else f"[U+{ord(letter):04X}]"


@cache
def _candidates() -> list[tuple[str, str]]:
    own = get_data_path()  # matplotlib's other fonts include one that draws a box for every letter
    upright = (font for font in fontManager.ttflist if font.style == "normal" and font.weight == 400)
    installed = sorted({(font.name, font.fname) for font in upright if not font.fname.startswith(own)})
    return [(FAMILY, bundled("DejaVuSans")), (_STAND_IN, bundled(_STAND_IN)), *installed]


@cache
def _coverage(path: str) -> frozenset[int]:
    """The code points that a font has.

    There are none if a PDF cannot embed it: it has no TrueType outlines, or its licence forbids it.
    """
    from fontTools.ttLib import TTFont, TTLibError

    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            embeddable = "glyf" in font and "OS/2" in font and not font["OS/2"].fsType & 0x302
        return frozenset(FT2Font(path).get_charmap() if embeddable and "LastResort" not in path else ())
    except OSError, RuntimeError, TTLibError:
        return frozenset()
