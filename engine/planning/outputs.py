"""Which fitted outputs a plan serves."""

from engine.analysis import Analysis
from engine.errors import InputError
from engine.wording import listed, quoted


def modelled(analysis: Analysis, output: str | None) -> list[str]:
    """Every output that has a model, or just the one named."""
    if not analysis.fits:
        raise InputError("Planning runs needs a fitted model. Analyse with the adaptive or the thesis model first.")
    if output is not None and output not in analysis.fits:
        raise InputError(f"No model was fitted to {quoted(output)}. Choose among {listed(analysis.fits)}.")
    return list(analysis.fits) if output is None else [output]
