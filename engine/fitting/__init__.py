"""Running a model's chains until the measures converge, and judging the fit. Both models share all of it."""
