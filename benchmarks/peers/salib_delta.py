"""What a SALib user would run: delta with its defaults, on a CSV whose last column is the output."""

import sys

import numpy as np
from SALib.analyze import delta

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
inputs = table.shape[1] - 1
delta.analyze({"num_vars": inputs, "names": [f"x{j}" for j in range(inputs)]}, table[:, :-1], table[:, -1])
