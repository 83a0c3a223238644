"""From rows as they were read to runs with roles."""

from dataclasses import replace

from engine.runs.options import ImportOptions
from engine.runs.table import Raw, Table


def interpret(table: Table | Raw, options: ImportOptions) -> Table:
    """Apply roles, kinds, step reduction and failure values to rows already read. Needs no files."""
    raw = table if isinstance(table, Raw) else table.raw or Raw(table.columns)
    roles = options.roles if "output" in options.roles.values() else {raw.columns[-1].name: "output"} | options.roles
    columns = tuple(replace(column, role=roles.get(column.name, column.role)) for column in raw.columns)
    return Table(columns, raw.sources, options=options, raw=raw)
