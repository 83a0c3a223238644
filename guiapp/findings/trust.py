"""The evidence on whether one output's result can be trusted."""

from engine.fitting.checks import least_coverage, least_gain
from engine.fitting.convergence import MOST_RHAT
from engine.measures.catalogue import HEADLINE
from engine.models.catalogue import MODELS
from engine.output import OutputResult
from guiapp.findings.numbers import Fixed, number, percent
from guiapp.findings.order import influential
from guiapp.findings.table import Table


def checks_table(output: OutputResult) -> Table:
    """What each check of a model found, beside what a sound fit gives. The output must have `checks`."""
    checks = output.checks
    assert checks
    rows = [
        (
            "Convergence",
            _convergence(output),
            f"R-hat under {MOST_RHAT}, unless the chains agree and hold still to within the integration's error",
        ),
        (
            "Held-out coverage",
            f"{percent(checks.coverage)} of {checks.held_out:,} runs are inside their 90% predictive interval",
            f"About 90%, and at least {least_coverage(checks):.0%}",
        ),
        (
            "Held-out log score",
            f"{number(Fixed(checks.log_score_gain))} nats per run gained over ignoring the inputs",
            f"Above zero if any input matters, and at least {number(Fixed(least_gain(checks)))}",
        ),
    ]
    return Table("Checks", ("Check", "Found", "A sound fit gives"), rows if MODELS[output.model].markov else rows[1:])


def _convergence(output: OutputResult) -> str:
    text = "Converged" if output.converged else "Not converged"
    watched = [each.measures[key] for each in influential(output) for key in HEADLINE if key in each.measures]
    if figures := [(found.rhat, found.ess) for found in watched if found.rhat and found.ess]:
        rhats, sizes = zip(*figures, strict=True)
        text += f". Influential inputs have R-hat up to {max(rhats):.2f}, and {min(sizes):,.0f} or more effective draws"
    return text
