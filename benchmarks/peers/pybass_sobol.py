"""What a pyBASS user would run: the default fit, and Sobol indices of 250 draws.

The CSV's first columns, as many as the second argument says, are the inputs. The output follows them.
"""

import sys

import numpy as np
import pyBASS

inputs = int(sys.argv[2])
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(inputs + 1))
fit = pyBASS.bass(table[:, :-1], table[:, -1], thin=4, verbose=False)
pyBASS.sobolMC(fit).decomp()
