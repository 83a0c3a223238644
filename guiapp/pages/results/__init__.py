"""The Results step: which inputs matter, how much and how surely."""
