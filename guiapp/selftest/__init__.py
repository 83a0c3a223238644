"""Checks that qualify an installation. Each takes the `Bench`, and returns what it found or raises."""
