"""Sentences and tables made from results. The window and the reports show the same ones."""
