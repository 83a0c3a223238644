"""Named numbers from whatever a simulator returned or printed."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engine.simulators.external.run import Run, RunError
from engine.simulators.external.words import number_in

MOST_OUTPUTS = 5000

_NAMED = re.compile(r"(.+)[=:]\s*(.*)")
_FIRST_NAMED = re.compile(r"(.+?)(?:[=:]|(?: ?\.){2,}(?: |(?=[-+*]))|\.{3,})\s*(.*)")  # dots may lead to the value
_AMOUNT = re.compile(r"(\S+) +[^\d\s=:]\S*")
_UNREADABLE = re.compile(r"\*{2,}|.*(nan\(|#(inf|ind|qnan)).*|n/?a", re.I)


def named_outputs(result: Any, run: Run, names: Sequence[str] = ()) -> dict[str, float]:
    """Name the outputs in a mapping, a sequence or one number.

    `names` picks from a mapping, and names the others in order.
    """
    result = result.tolist() if getattr(result, "ndim", None) == 0 else result
    if hasattr(result, "keys"):
        outputs = _picked({str(name): result[name] for name in list(result.keys())}, run, names)
    else:
        values = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else [result]
        if names and len(names) != len(values):
            raise RunError(f"gave {len(values)} numbers for {len(names)} outputs")
        outputs = dict(zip(names or _default_names(len(values), run), values, strict=True))
    if len(outputs) > MOST_OUTPUTS:
        raise RunError(f"gave over {MOST_OUTPUTS:,} outputs")
    numbers = {name: _number(name, value) for name, value in outputs.items()}
    if not any(map(math.isfinite, numbers.values())):
        raise RunError("gave no finite output")
    return numbers


def parse(text: str, names: Sequence[str] = ()) -> Any:
    """Parse JSON, as the whole text or its last line; or a last line of numbers; or lines of `name = number`."""
    lines = text.strip().splitlines() or [""]
    named = _named(lines, names)
    if names and set(names) <= set(named) and not text.lstrip().startswith("{"):
        return _values({name: named[name] for name in names})
    for candidate in (text, lines[-1]):
        try:
            return json.loads(candidate)
        except ValueError:
            continue
    if row := _last_row(lines, names):
        return row
    if named:
        return _values(named)
    raise RunError(f"gave no numbers; its last line was {lines[-1][:200]!r}")


def _named(lines: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Give what each output's last line says. An output is named, or has been a number or a number's overflow."""
    last, plain, amounts = dict[str, str](), dict[str, None](), dict[str, None]()
    for line in map(str.strip, lines):
        found = [(m[1].strip(" ."), m[2]) for m in (_NAMED.fullmatch(line), _FIRST_NAMED.fullmatch(line)) if m]
        last |= found
        if name := next((n for n, text in found if number_in(text) is not None or _UNREADABLE.fullmatch(text)), ""):
            plain[name] = None
        elif found and _amount(found[0][1]) is not None:
            amounts[found[0][0]] = None
    return {name: last[name] for name in (*(plain or amounts), *names) if name in last}


def _amount(text: str) -> float | None:
    """Read a number, which a unit may follow."""
    return number_in(match[1] if (match := _AMOUNT.fullmatch(text)) else text)


def _values(named: Mapping[str, str]) -> dict[str, float | None]:
    if unread := next((name for name, text in named.items() if _amount(text) is None), None):
        raise RunError(f"gave {named[unread][:40]!r} for {unread}, which is not a number")
    return {name: _amount(text) for name, text in named.items()}


def _last_row(lines: Sequence[str], names: Sequence[str]) -> list[float] | dict[str, float]:
    """The last line's numbers, if that is all it holds; by name, if the text is a CSV table."""
    words, heading = lines[-1].replace(",", " ").split(), [cell.strip(' "') for cell in lines[0].split(",")]
    numbers = [number for word in words if (number := number_in(word)) is not None]
    if len(numbers) < len(words):
        if all(number_in(word) is not None or _UNREADABLE.fullmatch(word) for word in words) and numbers:
            raise RunError(f"gave {lines[-1][:200]!r}, of which not all are numbers")
        return []
    if len(heading) == len(numbers) > 1 and "," in lines[-1] and all(number_in(name) is None for name in heading):
        return dict(zip(heading, numbers, strict=True))
    if not names and "." not in lines[-1] and re.search(r"\d,\d", lines[-1]):
        raise RunError(f"gave {lines[-1][:200]!r}, which may have decimal commas; write points, or name the outputs")
    return numbers


def _picked(result: Mapping[str, Any], run: Run, names: Sequence[str]) -> dict[str, Any]:
    if missing := [name for name in names if name not in result]:
        raise RunError(f"gave no output named {missing[0]!r}")
    taken = {"run", "seed", *run.inputs}  # simulators often echo these
    return {name: result[name] for name in names or result if names or not (name in taken or type(result[name]) is str)}


def _default_names(count: int, run: Run) -> list[str]:
    stem = "y"
    while not set(names := [stem] if count == 1 else [f"{stem}{i + 1}" for i in range(count)]).isdisjoint(run.inputs):
        stem += "_"
    return names


def _number(name: str, value: Any) -> float:
    try:
        return math.nan if value is None else float(value)
    except TypeError, ValueError, OverflowError:
        raise RunError(f"gave {name!r} as a {type(value).__name__}, not as one number") from None
