"""Compiled loops of the estimators that work from the runs alone."""
