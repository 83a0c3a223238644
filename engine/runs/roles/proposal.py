"""Proposing each column's role. The user's word comes first, then the exporter's, then names, files and the data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from engine.arrays import Array
from engine.runs.failures import marked_rows
from engine.runs.gaps import deciding
from engine.runs.identifiers import group_id, named_id, plain_name, unnamed_id
from engine.runs.kinds import is_constant
from engine.runs.proposed import MARK, REASON
from engine.runs.roles.detection import INPUT, RoleGuess, design_rows, scan
from engine.runs.roles.main_output import LAST, main_output, stands_alone
from engine.runs.rows.steps import series_of
from engine.runs.table import Column, Role, Source
from engine.runs.weights import why_a_weight

CHOSEN = "you chose it"
_INPUT_NAME = re.compile(r"(x|in|inputs?|theta|params?|parameters?) ?\d+|(inputs?|params|parameters) .+")
_OUTPUT_NAME = re.compile(r"(y|out|outputs?|responses?|results?|qoi) ?\d*|(out|outputs?|results|metrics) .+")
_INPUT_FILE = re.compile(r"\b(x|inputs?|par|params?|parameters?|experiments|design|doe)\b")
_OUTPUT_FILE = re.compile(r"\b(y|outputs?|obs|results?|responses?)\b")
_MOST_CATEGORIES = 100


def propose(columns: Sequence[Column], sources: Sequence[Source], chosen: Mapping[str, Role]) -> list[Column]:
    """The columns, each with a role and the reason for it."""
    verdicts = {column.name: verdict for column in columns if (verdict := _evident(column, columns, chosen))}

    def still_open() -> list[Column]:
        return [column for column in columns if column.name not in verdicts]

    def having(role: Role) -> list[Column]:
        return [column for column in columns if column.name in verdicts and verdicts[column.name].role == role]

    verdicts |= _by_name(still_open(), having("output"))
    if not having("output"):  # an input must not stand in for an output that is constant or empty
        for column in having("constant") + having("ignored"):
            named = _OUTPUT_NAME.fullmatch(plain_name(column.name)) and column is columns[-1]
            if named and column.name not in chosen:
                verdicts[column.name] = RoleGuess("output", "its name is that of an output")
    if len(sources := [source for source in sources if not source.appended]) > 1:
        verdicts |= _by_file(still_open(), having("output"), sources)
    outputs = having("output") or still_open()[-1:]
    exported = [column for column in having("input") if column.reason and column.name not in chosen]
    if outputs and len({*still_open(), *having("input")} - {*outputs}) > 1:  # a lone counter is a sweep
        taken = set(outputs)
        settings = [column for column in (*having("input"), *still_open()) if column not in taken]
        for column in [column for column in (*still_open(), *exported) if column not in taken]:
            if reason := unnamed_id(column, outputs, settings):
                verdicts[column.name] = RoleGuess("id", reason)
                settings.remove(column)
        for column in [column for column in settings if column.name not in verdicts]:
            if reason := group_id(column, settings):
                verdicts[column.name] = RoleGuess("id", reason)
                settings.remove(column)
    if still_open():
        verdicts |= _by_data(columns, verdicts)
    return [
        replace(column, role=verdict.role, reason=verdict.reason, unclear=verdict.unclear)
        for column in columns
        for verdict in [verdicts.get(column.name, INPUT)]
    ]


def _evident(column: Column, columns: Sequence[Column], chosen: Mapping[str, Role]) -> RoleGuess | None:
    if column.name == MARK:
        return RoleGuess("id", REASON)
    series = series_of(column.name)
    if role := chosen.get(column.name) or (series and chosen.get(series[0])):
        return RoleGuess(role, CHOSEN)
    if is_constant(column.values):
        if not np.isfinite(column.values).any():
            return RoleGuess("ignored", "it has no values")
        if not (column.reason and column.role == "output"):  # an output may still tell which runs failed
            return RoleGuess("constant", "it has one value")
    if not (column.reason and column.role != "input") and (reason := named_id(column)):
        return RoleGuess("id", reason)
    if column.reason:
        return RoleGuess(column.role, column.reason)
    if reason := why_a_weight(column):
        return RoleGuess("weight", reason)
    if len(column.levels) > _MOST_CATEGORIES:
        return RoleGuess("ignored", f"it holds more than {_MOST_CATEGORIES} different texts")
    is_sparse = column.levels and np.mean(np.isnan(column.values)) > 0.5
    if is_sparse and (column is columns[-1] or not deciding(column, columns[: columns.index(column)])):
        return RoleGuess("ignored", "it holds remarks on a minority of the runs")
    return RoleGuess("output", "it is a step of a time series") if series else None


def _by_name(open_columns: list[Column], outputs: list[Column]) -> dict[str, RoleGuess]:
    """Guess roles from names such as x1 and y, unless they look like coordinates or are all that there is."""
    names = {column.name: plain_name(column.name) for column in open_columns}
    xs = [j for j, name in enumerate(names.values()) if _INPUT_NAME.fullmatch(name) or name == "x"]
    ys = [j for j, name in enumerate(names.values()) if _OUTPUT_NAME.fullmatch(name)]
    interleaved = xs and ys and min(xs) < max(ys) and min(ys) < max(xs)
    paired = len(xs) == len(ys) and xs and min(xs) < min(ys) and (outputs or max(ys) < len(names) - 1)
    coordinates = (interleaved or paired) and all(list(names.values())[j].startswith("y") for j in ys)
    found = {}
    for name, plain in names.items():
        if _OUTPUT_NAME.fullmatch(plain) and not coordinates:
            found[name] = RoleGuess("output", "its name is that of an output")
        elif _INPUT_NAME.fullmatch(plain):
            found[name] = RoleGuess("input", "its name is that of an input")
    if not outputs and not (ys and not coordinates) and len(found) == len(names):
        return {}
    return found


def _by_file(open_columns: list[Column], outputs: list[Column], sources: list[Source]) -> dict[str, RoleGuess]:
    """Guess roles where inputs and outputs are in separate files, by the files' names or else by their order."""
    stems = [plain_name(PurePath(source.name).stem) for source in sources]
    of_outputs = {j for j, stem in enumerate(stems) if _OUTPUT_FILE.search(stem)}
    of_inputs = {j for j, stem in enumerate(stems) if _INPUT_FILE.search(stem)} - of_outputs
    if not of_outputs:
        others = set(range(len(sources))) - of_inputs
        of_outputs = others if of_inputs else {column.source for column in outputs} or {len(sources) - 1}
        if (
            not of_inputs
            and 0 in of_outputs
            and sum(column.source == 0 for column in open_columns) > len(open_columns) / 2
        ):
            return {}  # the first file holds inputs as well
    holders: dict[Role, set[int]] = {"input": of_inputs, "output": of_outputs}
    return {
        column.name: RoleGuess(role, f"{sources[column.source].name} is taken to hold the {role}s")
        for role, files in holders.items()
        for column in open_columns
        if column.source in files
    }


def _by_data(columns: Sequence[Column], known: dict[str, RoleGuess]) -> dict[str, RoleGuess]:
    varying = [c for c in columns if c.name not in known or known[c.name].role in ("input", "output")]
    is_output = [c.name in known and known[c.name].role == "output" for c in varying]
    found: dict[str, RoleGuess] = {}
    if not any(is_output):
        numeric = [c for c in varying if c.name not in known and c.kind != "category"]
        if not numeric:
            return {}
        pool = [c for c in varying if c.kind != "category"] if varying[-1] is numeric[-1] else numeric
        place, guess = main_output(pool, _study_rows(pool, varying))
        output, guess = (numeric[-1], RoleGuess("output", LAST)) if pool[place].name in known else (pool[place], guess)
        found[output.name], is_output = guess, [c is output for c in varying]
        last = columns[-1]
        idle = not last.levels and is_constant(last.values) and output is numeric[-1]
        if idle and stands_alone(pool, design_rows(pool)):
            reason = f"it depends on no other column, and the last column, {last.name!r}, is constant or empty"
            found[output.name] = RoleGuess("output", reason, unclear=True)

    candidates = [c for c, output_ in zip(varying, is_output, strict=True) if not output_]
    open_names = {c.name for c in candidates if c.name not in known}
    if not open_names:
        return found
    before = is_output.index(True)
    if before == 0:  # the outputs lead, so the table is read from the right
        candidates, before = candidates[::-1], len(candidates)
    scanned = scan(candidates, open_names, before, _study_rows(candidates, varying))
    neighbour = scanned.get(candidates[-1].name, INPUT)
    if neighbour.role == "output" and not neighbour.unclear:
        found = {
            name: RoleGuess("output", "it follows an output") if g.reason == LAST else g for name, g in found.items()
        }
    return found | scanned


def _study_rows(columns: list[Column], varying: list[Column]) -> Array:
    rows = design_rows(columns)
    return rows[~marked_rows([column.values[rows] for column in varying[-2:]])]
