"""The Checks step: whether the result can be trusted."""
