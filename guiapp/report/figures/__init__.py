"""Charts drawn with matplotlib, for publishing."""
