"""Opening runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.jobs import Job, Progress, finish
from engine.runs.interpretation import interpret
from engine.runs.options import ImportOptions
from engine.runs.table import Column, Raw, Table

AUTOMATIC = ImportOptions()


def reading_runs(paths: Sequence[str | Path], options: ImportOptions = AUTOMATIC) -> Job[Table]:
    yield Progress("Reading")
    return interpret(table_from(pd.concat([pd.read_csv(path) for path in paths], axis=1)), options)


def read_runs(paths: Sequence[str | Path], options: ImportOptions = AUTOMATIC) -> Table:
    return finish(reading_runs(paths, options))


def table_from(data: Any, outputs: Sequence[str] = ()) -> Table:
    columns = []
    for name, values in pd.DataFrame(data).items():
        if values.dtype.kind in "biuf":
            columns.append(
                Column(name, values.to_numpy(float), kind="discrete" if values.nunique() < 9 else "continuous")
            )
        else:
            codes, levels = pd.factorize(values, sort=True)
            columns.append(Column(name, np.where(codes < 0, np.nan, codes), kind="category", levels=tuple(levels)))
    return interpret(Raw(tuple(columns)), ImportOptions(roles=dict.fromkeys(outputs, "output")))


def csv_text(table: Table) -> str:
    return pd.DataFrame({column.name: column.values for column in table.columns}).to_csv(index=False)


def write_csv(table: Table, path: str | Path) -> None:
    Path(path).write_text(csv_text(table))
