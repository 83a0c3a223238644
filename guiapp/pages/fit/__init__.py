"""The Fit step: the chains, while they run and afterwards."""
