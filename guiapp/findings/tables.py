"""A result as tables. `most` limits a table to the leading inputs."""

from collections.abc import Sequence

from engine.designs.classical import CAPTIONS, CLASSICAL
from engine.estimates import Estimate, InputResult, Joint
from engine.measures.catalogue import MEASURES
from engine.output import OutputResult
from engine.wording import listed
from guiapp.findings.numbers import Fixed, Share, measure_label, measured, point
from guiapp.findings.order import by_text, leading, measure_keys, ranked
from guiapp.findings.table import Cell, Table

_ENDS = ("95% low", "95% high")


def ranking_table(output: OutputResult, key: str = "mi", most: int | None = None) -> Table:
    """Tabulate the inputs ranked by a measure, with the overall effect, on which the verdicts rest too."""
    keys = [each for each in dict.fromkeys([key, "overall_mi"]) if each in measure_keys(output)]
    rows = [
        (
            each.name,
            each.verdict,
            *(cell for key in keys for cell in _cells(each.measures[key], key, output.threshold_scale)),
            Share(each.rank_probabilities[0]),
        )
        for each in leading(output, most, key)
    ]
    columns = [column for key in keys for column in (measure_label(key), *_ENDS)]
    return Table("Ranking", ("Input", "Verdict", *columns, "Chance of first by MI"), rows)


def classical_table(output: OutputResult, most: int | None = None) -> Table:
    """The design's own estimates beside our first-order effect. The output must have some."""
    assert output.design
    keys, columns = list(output.inputs[0].classical), ["Input", "First-order effect"]
    spans = {key: 3 if any(each.classical[key].low is not None for each in output.inputs) else 1 for key in keys}
    columns += [column for key in keys for column in (CLASSICAL[key].name, *_ENDS)[: spans[key]]]
    rows = [
        (
            each.name,
            _cells(each.measures["first_order"], "first_order")[0],
            *(cell for key in keys for cell in _classical_cells(each.classical[key], key)[: spans[key]]),
        )
        for each in leading(output, most)
    ]
    return Table(f"Classical estimates for the {output.design.name}", columns, rows, CAPTIONS[output.design.kind])


def measures_table(output: OutputResult, most: int | None = None) -> Table:
    """Tabulate one output's inputs in ranked order, with a column per measure and without the intervals.

    Parameters
    ----------
    output
        One of a result's `outputs`.
    most
        List only this many leading inputs.

    Returns
    -------
    Table
        A table of findings, which `save_tables` can save.
    """
    keys, scale = measure_keys(output), output.threshold_scale
    rows = [
        (e.name, e.verdict, *(_cells(e.measures[key], key, scale)[0] for key in keys)) for e in leading(output, most)
    ]
    return Table("All measures", ("Input", "Verdict", *map(measure_label, keys)), rows)


def input_table(each: InputResult) -> Table:
    """Every measure of one input."""
    rows = [(measure_label(key), *_cells(found, key)) for key, found in each.measures.items()]
    return Table(each.name, ("Measure", "Estimate", *_ENDS), rows)


def estimates_table(outputs: Sequence[OutputResult], joints: Sequence[Joint] = ()) -> Table:
    """Every estimate, a row each: the inputs' measures, sets of inputs, outputs together, classical ones."""
    found = [
        (output.name, each.name, each.verdict, key, MEASURES[key].unit, estimate)
        for output in outputs
        for each in ranked(output)
        for key, estimate in each.measures.items()
    ]
    found_for_sets = [(o.name, item.name, "", item.kind, "nats", item.mi) for o in outputs for item in o.sets]
    shares = [(j.name, name, "", "energy_share", "", share) for j in joints for name, share in j.energy_shares.items()]
    rows = [
        (output, name, verdict, key, unit, *_cells(estimate, key if key in MEASURES else "mi"), *_evidence(estimate))
        for output, name, verdict, key, unit, estimate in (*found, *found_for_sets, *shares)
    ]
    rows += [
        (output.name, each.name, each.verdict, key, CLASSICAL[key].unit, *_classical_cells(one, key), *_evidence(one))
        for output in outputs
        for each in ranked(output)
        for key, one in each.classical.items()
    ]
    columns = ("Output", "Input", "Verdict", "Measure", "Unit", "Estimate", *_ENDS)
    return Table("Measures", (*columns, "Noise floor", "R-hat", "Effective draws", "Monte Carlo error"), rows)


def sets_table(outputs: Sequence[OutputResult]) -> Table:
    rows = [
        (output.name, item.kind, item.name, ", ".join(item.inputs), *_cells(item.mi))
        for output in outputs
        for item in output.sets
    ]
    return Table("Sets of inputs", ("Output", "Kind", "Name", "Inputs", "Information (nats)", *_ENDS), rows)


def joint_table(joints: Sequence[Joint]) -> Table:
    rows = [(joint.name, name, *_cells(found)) for joint in joints for name, found in joint.energy_shares.items()]
    return Table("Outputs together", ("Outputs", "Input", "Energy share", *_ENDS), rows)


def outputs_table(outputs: Sequence[OutputResult]) -> Table:
    """The runs behind each output and, where there was a model, its checks."""
    columns = ["Output", "Runs used", "Left out", "Noise share", "Warnings"]
    modelled, rows = any(output.checks for output in outputs), []
    for output in outputs:
        share = output.noise_share.estimate if output.noise_share else None
        noise = None if share is None else Share(share)
        row: list[Cell] = [output.name, output.runs_used, output.runs_excluded, noise, len(output.warnings)]
        if checks := output.checks:
            row += ["yes" if output.converged else "no", Share(checks.coverage), Fixed(checks.log_score_gain)]
        elif modelled:
            row += [None] * 3
        rows.append(row)
    caption = "The noise share is the part of the variance that remains when every input is known."
    if modelled:
        columns += ["Converged", "Coverage", "Log score gain"]
        caption += (
            " Coverage is the share of held-out runs inside their 90% predictive interval, and should be near 90%."
            " The log score gain is in nats per held-out run, over ignoring the inputs."
        )
    return Table("Outputs", columns, rows, caption)


def warnings_table(outputs: Sequence[OutputResult], notes: bool = True) -> Table:
    """Each text once, with the outputs that it concerns."""
    affected = by_text(outputs, lambda output: output.warnings)
    if notes:
        affected |= by_text(outputs, _notes)
    rows = [("All" if len(names) == len(outputs) > 1 else listed(names, 4), text) for text, names in affected.items()]
    return Table("Warnings", ("Outputs", "Warning or note" if notes else "Warning"), rows)


def _notes(output: OutputResult) -> list[str]:
    notes = [*output.notes, *(f"{each.name}: {each.note}" for each in output.inputs if each.note)]
    return [f"Note: {note}" for note in notes]


def _cells(found: Estimate, key: str = "mi", scale: float = 1.0) -> tuple[Cell, Cell, Cell]:
    estimate, low, high = measured(found, key, scale)
    return point(found) if estimate is None else estimate, low, high


def _classical_cells(found: Estimate, key: str) -> tuple[Cell, Cell, Cell]:
    """Make a classical estimate's cells, rounded as a measure with the same unit is."""
    return _cells(found, "gini" if CLASSICAL[key].unit else "first_order")


def _evidence(found: Estimate) -> tuple[Cell, ...]:
    rhat, draws = found.rhat and Fixed(found.rhat), found.ess and round(found.ess)
    return found.noise_floor, rhat, draws, found.mcse
