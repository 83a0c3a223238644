"""Sensitivity measures, from the runs or from a posterior draw."""
