"""Compiled parts of the questions."""
