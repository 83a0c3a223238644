"""KSG against scikit-learn's mutual_info_regression, on one thread: python benchmarks/ksg.py"""

import numpy as np
from sklearn.feature_selection import mutual_info_regression
from timing import race

from engine.measures.ksg import ksg


def compare(rows: int, repeats: int) -> None:
    rng = np.random.default_rng(0)
    x = rng.standard_normal(rows)
    y = x + rng.standard_normal(rows)

    def theirs() -> float:
        return mutual_info_regression(x[:, None], y, n_neighbors=3, random_state=0)[0]

    print(f"{rows:,} rows: MI {ksg(x, y):.6f}; scikit-learn {theirs():.6f}; truth {np.log(2) / 2:.6f}")
    assert abs(ksg(x, y) - theirs()) < 1e-5
    race(f"KSG, {rows:,} rows", lambda: ksg(x, y), "scikit-learn", theirs, repeats)


if __name__ == "__main__":
    compare(2_000, repeats=30)
    compare(100_000, repeats=3)
