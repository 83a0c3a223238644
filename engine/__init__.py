"""Sensitivity analysis of stochastic simulators."""

__version__ = "0.1.0"
