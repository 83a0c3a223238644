"""Placeholders such as {load} and {load:10.4E}, in a program's arguments and input files."""

import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from engine.simulators.external.run import Value

PLACEHOLDER = re.compile(r"\{\{(\w+(?::[\w.<>+#]+)?)\}\}|\{([^{}\n]+)\}")  # {{name}} stands for the text {name}
_FORMAT = re.compile(r"(?P<flags>[<>]?\+?#?0?)(?P<width>\d{0,3})(?P<digits>\.\d\d?)?(?P<kind>[eEfFgGDds]?)")
_FORTRAN = re.compile(r"(?P<kind>[EFDI])(?P<width>\d{1,3})(?:\.(?P<digits>\d\d?))?")


class Placeholder(NamedTuple):
    name: str
    form: str = ""

    def __str__(self) -> str:
        return f"{{{self.name}{':' * bool(self.form)}{self.form}}}"

    @classmethod
    def of(cls, inside: str, names: Container[str]) -> Placeholder | None:
        """Read what stands between braces. Give None if it is not meant as a placeholder, as in JSON."""
        name, _, form = inside.rpartition(":")
        if inside in names or inside.isidentifier():
            return cls(inside)
        is_form = bool(re.search(r"\d", form) and re.search("[A-Za-z]", form) and _parts(form))
        return cls(name, form) if (name in names and " " not in form) or (name.isidentifier() and is_form) else None

    def text(self, value: Value) -> str:
        """Write a value. Raises ValueError, with the reason, if it does not suit the format or fit its field."""
        if not self.form:
            return str(value)
        if not (parts := _parts(self.form)):
            raise ValueError("that is not a format, such as 10.4E, 8.3f, 5d or a bare width")
        flags, width, digits, kind = parts
        if kind == "d" and float(value) % 1:
            raise ValueError(f"{value} is not a whole number")
        if kind == "s" or not (kind or digits):
            text = format(_within(value, width) if type(value) is float else str(value), f"{flags or '>'}{width or ''}")
        else:
            number = int(float(value)) if kind == "d" else float(value)
            text = format(number, f"{flags}{width or ''}{digits}{kind.replace('D', 'E')}")
        if width and len(text) > width:
            raise ValueError(f"{text} needs {len(text)} characters, and the field has {width}")
        return text.replace("E", "D") if kind == "D" else text


def _parts(form: str) -> tuple[str, int, str, str] | None:
    """Split a format, as Python or as Fortran writes it, into flags, width, digits and kind."""
    if match := _FORMAT.fullmatch(form):
        return match["flags"], int(match["width"] or 0), match["digits"] or "", match["kind"]
    if not (match := _FORTRAN.fullmatch(form)):
        return None
    kind, digits = match["kind"], int(match["digits"] or 0)
    if kind == "I":
        return "", int(match["width"]), "", "d"
    return "#", int(match["width"]), f".{digits if kind == 'F' else max(digits - 1, 0)}", kind


def _within(value: float, width: int) -> str:
    """Write a number with as many digits as fit, and always a point: without one, Fortran would imply its own."""
    texts = (
        re.sub(r"(?<=E)\+?(-?)0*(?=\d)", r"\1", format(value, f"#.{digits}{kind}"))
        for digits in range(16, -1, -1)
        for kind in "fE"
    )
    fitting = [text for text in texts if len(text) <= width and (float(text) or not value)]
    return min(fitting, key=lambda text: abs(float(text) - value), default=repr(value))


def placeholders(template: str, names: Container[str]) -> Iterator[Placeholder]:
    return filter(None, (Placeholder.of(match[2], names) for match in PLACEHOLDER.finditer(template) if match[2]))


def fill(template: str, values: Mapping[str, Value]) -> str:
    """Put each value in place of its placeholder, in one pass. Other braces stay as they are."""

    def filled(match: re.Match[str]) -> str:
        if match[1]:
            return f"{{{match[1]}}}"
        found = Placeholder.of(match[2], values)
        return found.text(values[found.name]) if found and found.name in values else match[0]

    return PLACEHOLDER.sub(filled, template)


def with_name(template: str, old: str, new: str) -> str:
    """Rename an input in its placeholders."""

    def renamed(match: re.Match[str]) -> str:
        found = Placeholder.of(match[2], {old}) if match[2] else None
        return str(found._replace(name=new)) if found and found.name == old else match[0]

    return PLACEHOLDER.sub(renamed, template)
