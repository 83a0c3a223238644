"""Density regressions: each gives posterior draws of the law of the output given the inputs."""
