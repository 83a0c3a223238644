"""Proposing what each column is: an input, an output, an id or a weight."""
