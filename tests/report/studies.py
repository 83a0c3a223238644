"""Small analyses, each made once, and made-up results whose numbers a test chooses."""

from functools import cache

import numpy as np

from engine.api import analyze
from engine.estimates import Estimate, InputResult
from engine.jobs import finish
from engine.measures.verdicts import explain
from engine.output import OutputResult
from guiapp.project import Project
from guiapp.report.content.outline import composing

ODD_NAMES = ("<b>x</b>", "=1+1", "$a_b$", "σ [MPa]", "_a&b")
ODD_OUTPUT = "</title><i>y</i>"
MODELS = ("adaptive", "thesis", "direct")
QUICK = {"effort": 0.05, "most_rounds": 1, "chains": 2}


def runs(names=ODD_NAMES, output=ODD_OUTPUT, count=120):
    rng = np.random.default_rng(0)
    x = rng.random((len(names), count))
    y = 3 * x[0] + 1.5 * x[-1] + 0.3 * rng.normal(size=count)
    return {**dict(zip(names, x, strict=True)), output: y}


@cache
def analysis(model):
    return analyze(runs(), ODD_OUTPUT, ODD_NAMES, model=model, sampling=QUICK)


def made_input(name, mi, verdict="influential", first=0.0, share=None, reason="", partners=()):
    """With `mi` of None it is undefined, and with infinity unbounded."""
    if mi is None or mi == np.inf:
        found = Estimate(estimate=None, unbounded=mi is not None)
    else:
        found = Estimate(estimate=mi, low=0.8 * mi, high=1.2 * mi)
    share = 1 - np.exp(-2 * (mi or 0)) if share is None else share
    measures = {"mi": found, "first_order": Estimate(estimate=share, low=share, high=share), "delta": found}
    why = {"reason": reason, "partners": partners, "note": reason and explain(reason, partners)}
    return InputResult(name=name, verdict=verdict, **why, measures=measures, rank_probabilities=(first,))


def made_output(*inputs, name="y", **fields):
    rest = (0.0,) * (len(inputs) - 1)
    inputs = [each.changed({"rank_probabilities": each.rank_probabilities[:1] + rest}) for each in inputs]
    usual = {"model": "direct", "runs_used": 100, "runs_excluded": 0, "converged": True}
    return OutputResult(name=name, inputs=inputs, **usual | fields)


def composed(made):
    return finish(composing(Project().with_analysis(made)))
