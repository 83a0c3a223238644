"""Simulators: the examples, and the user's own."""
