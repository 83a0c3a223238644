"""The Inputs step: the distribution that the measures refer to, and sets of inputs to measure together."""
