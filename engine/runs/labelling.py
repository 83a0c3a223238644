"""The names, units and descriptions that the user gives to columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.runs.options import ImportOptions, Label
from engine.runs.rows.steps import series_of
from engine.runs.table import Column
from engine.wording import quoted


def stem_of(name: str) -> str:
    """The name under which a column is chosen and labelled: its series's, if it is a time step."""
    return series[0] if (series := series_of(name)) else name


def renamed(name: str, names: Mapping[str, str]) -> str:
    """A column's new name, where a series's applies to all its steps."""
    if name in names or (stem := stem_of(name)) not in names:
        return names.get(name, name)
    return names[stem] + name.removeprefix(stem)


def by_heading(options: ImportOptions) -> ImportOptions:
    """The same options, with every column called as its file calls it."""
    if not (headings := {label.name: heading for heading, label in options.labels.items() if label.name}):
        return options
    keyed = ("roles", "kinds")
    return options.changed({key: {renamed(n, headings): v for n, v in getattr(options, key).items()} for key in keyed})


def labelled(columns: Sequence[Column], labels: Mapping[str, Label]) -> list[Column]:
    if not labels:
        return list(columns)
    names = {heading: label.name for heading, label in labels.items() if label.name not in ("", heading)}
    taken = [*{stem_of(column.name) for column in columns}, *names.values()]
    if clash := next((name for name in names.values() if taken.count(name) > 1), None):
        raise InputError(f"Two columns would be called {quoted(clash)}. Give each a name of its own.")
    found = []
    for column in columns:
        label, name = labels.get(column.name) or labels.get(stem_of(column.name), Label()), renamed(column.name, names)
        texts = {"unit": label.unit or column.unit, "description": label.description}
        found.append(replace(column, name=name, heading=column.name * (name != column.name), **texts))  # type: ignore[arg-type]
    return found
