"""The evidence on whether one output's result can be trusted."""

from math import inf

from engine.estimates import Checks
from engine.fitting.checks import least_coverage, least_gain
from engine.fitting.convergence import MOST_RHAT
from engine.measures.catalogue import HEADLINE
from engine.models.catalogue import MODELS
from engine.output import OutputResult
from engine.rechecks import HeldOut
from engine.wording import listed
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
        (
            "Direct estimates",
            _against_direct(output, checks),
            "No gap beyond the direct estimate's noise and bias. It reads low for strong inputs",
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


def held_out_figures(checks: Checks, found: HeldOut | None) -> str:
    error = f" (standard error {found.gain_error:.2f})" if found else ""
    return (
        f"By {'cross-validation' if found else 'reweighting'}, {percent(checks.coverage)} of {checks.held_out:,} "
        "held-out runs fall inside their 90% predictive interval. The log score gains "
        f"{number(round(checks.log_score_gain, 2))} nats a run{error} over ignoring the inputs."
    )


def _against_direct(output: OutputResult, checks: Checks) -> str:
    if checks.disputed is None:
        return "Not comparable, since the model's figures refer to other inputs than were run"
    if checks.disputed:
        return f"They contradict the model about {listed(checks.disputed)}"
    pairs = (
        (each.name, each.measures["mi"], direct) for each, direct in zip(output.inputs, checks.direct_mi, strict=True)
    )
    apart = [
        name
        for name, *both in pairs
        if max(e.low or 0 for e in both) > min(inf if e.high is None else e.high for e in both)
    ]
    return (
        f"The two intervals do not overlap for {listed(apart)}, by a gap that is allowed"
        if apart
        else "The intervals overlap"
    )
