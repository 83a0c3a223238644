"""The Model step: the model, its priors, and what to measure."""
