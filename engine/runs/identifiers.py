"""Recognising the columns that only label runs: counters, seeds and names."""

import re

import numpy as np

from engine.arrays import Array
from engine.designs.history import is_sorted
from engine.runs.associations import differs_by_level, follows_trend, ranks, subsample, varies_along
from engine.runs.files.times import DATE_UNIT
from engine.runs.kinds import MOST_LEVELS, few_levels
from engine.runs.table import Column
from engine.wording import listed

_NUMBERED = r"( ?(no|nr|num|number|id|idx|index))?"
_SEED = re.compile(rf"((random|rng|rand|prng|master|run|sim|simulation|noise) ?)?seed{_NUMBERED}( ?\d+)?")
_RUN = re.compile(
    rf"(run|rep|replicate|replication|repetition|reali[sz]ation|trial|sim|simulation|eval){_NUMBERED}"
    r"|id|uuid|index|idx|unnamed 0|index level 0|(real|run|sim|job) name"
)
_INDEX = re.compile(r"index|unnamed 0|index level 0")
_STAMP = re.compile(r"(.* )?(time ?stamp|date ?time|created|started|finished|submitted)( .*)?")
# These count the repeats of one setting, unless the output depends on them.
_REPEAT = re.compile(rf"(iteration|iter|repeat|sample|experiment|draw|chain|batch|(ensemble )?member){_NUMBERED}")
# These may also name an input with a few levels, such as a load case or a material.
_MAYBE_RUN = re.compile(
    rf"((design )?point|case|scenario|sample|row|job|iteration|iter|experiment|no|nr|){_NUMBERED}|.* id"
)
_GROUP = re.compile(rf"(scenario|policy|outer( loop)?|config(uration)?|design|case|set|point|combination){_NUMBERED}")
_PROBED = 50_000  # rows
INDEX = "it is the nameless index of the rows"


def plain_name(name: str) -> str:
    """Lower-case words: "RunID" and "[run-id]" both give "run id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def has_id_name(name: str) -> bool:
    plain = plain_name(name)
    return any(pattern.fullmatch(plain) for pattern in (_SEED, _RUN, _MAYBE_RUN))


def is_index(column: Column) -> bool:
    """Whether the column counts a file's rows, whatever those are."""
    return column.reason == INDEX or bool(_INDEX.fullmatch(plain_name(column.name)))


def is_seed_name(name: str) -> bool:
    return bool(_SEED.fullmatch(plain_name(name)))


def named_id(column: Column) -> str | None:
    """Why the column is an id, if its name or its text says so."""
    values, plain = column.values, plain_name(column.name)
    if is_seed_name(column.name):
        return "its name says that it is a seed"
    if (len(column.levels) > 20 and len(column.levels) > len(values) / 2) or len(column.levels) == len(values) > 5:
        return "its text differs from run to run"
    if column.unit == DATE_UNIT and not is_whole(values) and (_STAMP.fullmatch(plain) or _rises(values)):
        return "it tells when each run was made"
    if not is_whole(values):
        return None
    if _RUN.fullmatch(plain) or (_MAYBE_RUN.fullmatch(plain) and few_levels(values, min(19, len(values) - 1)) is None):
        return "its name says that it numbers the runs"
    return None


def unnamed_id(column: Column, outputs: list[Column], others: list[Column]) -> str | None:
    """Why the column is an id, if it looks like a counter or a seed and no output depends on it as on a sweep."""
    values, outputs = column.values, outputs[-5:]
    if column.kind == "category" or not is_whole(values) or not np.isfinite(values).all():
        return None
    low, high, others = values.min(), values.max(), [other for other in others if other is not column]
    if _REPEAT.fullmatch(plain_name(column.name)) and low in (0, 1) and high <= len(values) and _is_even(values):
        is_idle = not any(differs_by_level(output.values, values) for output in outputs)
        return "it counts repeats, and the output does not depend on it" if is_idle else None
    numbers_rows = len(values) > 20 and bool(np.all(np.diff(values) == 1))
    if numbers_rows and _is_ordered_otherwise(outputs, others):
        return "it only numbers the rows, which are sorted by another column"
    if numbers_rows or (low in (0, 1) and min(20, len(values) - 1) <= high <= len(values) and _counts_up(values)):
        reason = "it counts upwards, and the output shows no trend along it"
    elif 0 <= low < high / 5 and high > 1e8 and _is_scattered(values[:1000]):
        reason = "it looks like a random seed, and the output shows no trend along it"
    else:
        return None
    partners = [other.values for other in others[:20]]
    return None if any(varies_along(output.values, values, partners) for output in outputs) else reason


def _is_ordered_otherwise(outputs: list[Column], others: list[Column]) -> bool:
    """Whether the rows are in the order of a grid's levels, or of an output that other columns act on."""
    for other in (each for each in others if each.kind != "continuous"):
        counts = np.unique(other.values, return_counts=True)[1]
        if len(counts) > 1 and not np.ptp(counts) and np.count_nonzero(np.diff(other.values)) == len(counts) - 1:
            return True
    unsorted = [other.values for other in others[:20] if not is_sorted(other.values)]
    is_by_output = any(is_sorted(output.values) for output in outputs)
    return is_by_output and any(follows_trend(each, np.arange(float(len(each)))) for each in unsorted)


def _rises(values: Array) -> bool:
    """Whether values mostly rise from row to row, as the times of runs do even if several are made at once."""
    rows = subsample(len(values), _PROBED)
    return bool(3 * np.mean(ranks(values[rows]) * ranks(rows.astype(float))) > 0.9)


def group_id(column: Column, others: list[Column]) -> str | None:
    """Why the column is an id, if it only numbers the settings of other inputs, as scenarios and policies are."""
    named = _GROUP.fullmatch(plain_name(column.name))
    values = column.values[:_PROBED]
    if not (column.levels or is_whole(values)) or not np.isfinite(values).all():
        return None
    levels, first, groups = np.unique(values, return_index=True, return_inverse=True)
    if not (1 if named else MOST_LEVELS) < len(levels) <= len(values) / 2 or np.ptp(levels) >= 1.1 * len(levels):
        return None
    leaders = first[groups]
    repeats = np.flatnonzero(leaders != np.arange(len(values)))
    fixed = [c for c in others if c is not column]
    for rows in repeats[:1], repeats:  # one row rules most columns out
        fixed = [c for c in fixed if np.array_equal(c.values[rows], c.values[leaders[rows]])]
    settings = {c: c.values[first] for c in fixed}
    if not settings or len(np.unique(list(settings.values()), axis=1).T) < len(levels):
        return None
    if not named and (len(settings) < 2 or any(follows_trend(each, levels) for each in settings.values())):
        return None  # a count, and what is computed from it
    return f"it only numbers the settings of {listed([each.name for each in settings], 3)}"


def is_whole(values: Array) -> bool:
    return all(np.all(np.isnan(part) | (part == np.round(part))) for part in (values[:100], values))


def _is_even(values: Array) -> bool:
    """Whether every whole number in a range occurs, and about equally often."""
    counts = np.bincount((values - values.min()).astype(int))
    return bool(counts.min() >= max(1, counts.max() / 2))


def _counts_up(values: Array) -> bool:
    """Whether values look like a counter: even, and mostly in order or in cycles."""
    jumps = np.abs(np.diff(values))
    return _is_even(values) and bool(np.mean(jumps[jumps > 0] <= 2) > 0.7)


def _is_scattered(values: Array) -> bool:
    return len(np.unique(values % 10)) > 5 and len(np.unique(values)) >= 20
