"""The direct route: measures with intervals and noise floors from the runs alone."""
