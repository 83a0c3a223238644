"""Keeps the analyses of formats 1 and 2 to the runs and columns that they were made from.

Naming a column's role makes the other roles be proposed again, and today's rules may propose others.
"""

from contextlib import suppress
from typing import Any

from engine.arrays import Arrays
from engine.errors import InputError
from engine.runs import storage as tables
from engine.runs.selection import Selection, select


def keep_columns(document: dict[str, Any], folders: dict[str, Arrays]) -> None:
    for table in document["tables"]:
        table["options"]["as_is"] = True
    for entry in document["entries"]:
        stored, selection = tables.StoredTable(**document["tables"][entry["table"]]), entry["settings"]["selection"]
        used = {each["name"]: tuple(i["name"] for i in each["inputs"]) for each in entry["result"]["outputs"]}
        with suppress(InputError):
            samples = select(tables.restore(stored, folders[f"table{entry['table']}"]), Selection(**selection))
            if {sample.output.name: sample.names for sample in samples} == used:
                continue
        selection["outputs"] = selection["outputs"] or list(used)
        selection["inputs"] = selection["inputs"] or list(dict.fromkeys(name for own in used.values() for name in own))
