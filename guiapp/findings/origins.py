"""Where runs and results came from, in a few words."""

from engine.runs.table import Source
from engine.wording import counted

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}


def how_read(source: Source) -> str:
    facts = [
        source.exporter,
        source.format,
        source.sheet and f"sheet {source.sheet}",
        source.encoding.replace("_", "-"),
        source.separator and f"separated by {_SEPARATORS.get(source.separator, source.separator)}",
        "decimal commas" * (source.decimal == ","),
        f"header on line {source.header_line}" * (not source.format) if source.header_line else "no header",
        counted(source.rows, "row"),
        source.key and f"joined on {source.key}",
    ]
    return ", ".join(filter(None, facts))
