"""Time the loading of a clean 1,000,000 × 20 CSV, roles included, against pandas.read_csv."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from engine.runs.reading import read_runs

DISTINCT_ROWS = 50_000  # written repeatedly, since formatting numbers takes far longer than reading them


def write_runs(path: Path, rows: int, number_format: str) -> None:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(DISTINCT_ROWS, 19))
    runs = np.column_stack([x, 2 * x[:, 0] + x[:, 1] + rng.normal(size=len(x))])
    block = "".join(",".join(number_format % value for value in run) + "\n" for run in runs.tolist())
    with path.open("w") as file:
        file.write(",".join([*"abcdefghijklmnopqrs", "stress"]) + "\n")
        file.writelines([block] * (rows // DISTINCT_ROWS))


def seconds(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """By the clock and on the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    read(path)
    return time.perf_counter() - clock, time.process_time() - processor


def main(rows: int) -> None:
    for label, number_format in (("all digits", "%r"), ("6 digits", "%.6g")):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "runs.csv")
            write_runs(path, rows, number_format)
            table, frame = read_runs(path), pd.read_csv(path)
            assert all(np.array_equal(column.values, frame[column.name]) for column in table.columns)
            assert [column.role for column in table.columns] == ["input"] * 19 + ["output"]
            del table, frame
            ours, theirs = np.min([[seconds(read, path) for read in (read_runs, pd.read_csv)] for _ in range(2)], 0)
        print(
            f"{rows:,} × 20, {label}: Stochsense {ours[0]:.2f} s, pandas {theirs[0]:.2f} s, "
            f"ratio {ours[0] / theirs[0]:.2f} (processor time: ratio {ours[1] / theirs[1]:.2f})"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
