"""Icons, templates, coefficients, help and example definitions."""
