"""The answers to the questions that follow a ranking. These records are in the JSON of `stochsense analyze --json`."""

from pydantic import Field

from engine.diagnostics import Diagnostic
from engine.estimates import Estimate, InputResult
from engine.record import Record

QUANTILES = {"p01": 0.01, "p05": 0.05, "p50": 0.5, "p95": 0.95, "p99": 0.99}


class ChanceCurve(Record):
    """Chances at the values `x`, with their 95% intervals."""

    x: tuple[float, ...]
    low: tuple[float, ...]
    median: tuple[float, ...]
    high: tuple[float, ...]


class Statistics(Record):
    """An output's mean, standard deviation, and 1%, 5%, 50%, 95% and 99% quantiles."""

    mean: Estimate
    sd: Estimate
    p01: Estimate
    p05: Estimate
    p50: Estimate
    p95: Estimate
    p99: Estimate


class Distribution(Record):
    """An output's law, at evenly spaced values or, if it is `discrete`, at its own."""

    cumulative: ChanceCurve  # the chance of being at most x
    shares: ChanceCurve  # the chance of being at most x, and above the x before it
    observed: tuple[float, ...]  # the share of the runs that are at most x
    discrete: bool = False
    logarithmic: bool = False  # the logarithms are evenly spaced
    labels: tuple[str, ...] = ()  # of the values 0 and 1, if the output is one of two names


class Fixable(Record):
    """The inputs that can be fixed together, and where.

    `error` is the mean squared change that fixing them makes to the output's mean, as a share of the output's variance.
    """

    inputs: tuple[str, ...]
    values: dict[str, float | str]
    error: Estimate


class SafeRanges(Record):
    """The likeliest box of inputs in which a limit's chance is surely under the `target`.

    Attributes
    ----------
    ranges
        By input, the low and the high end, each None where it is open. Inputs that are free are left out.
    levels
        For a categorical input, those that are allowed.
    mass
        The chance that the inputs lie in the box; 0 if no box was found.
    chance
        The limit's chance within it.
    """

    target: float
    ranges: dict[str, tuple[float | None, float | None]] = Field(default_factory=dict)
    levels: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    mass: float
    chance: Estimate


class FailedRuns(Record):
    """A limit's chance with the runs that failed counted each way."""

    runs: int
    as_safe: Estimate
    as_events: Estimate


class LimitResult(Record):
    """How likely a condition is, and what drives that.

    Attributes
    ----------
    chance
        Its `estimate` is the posterior mean, which for a chance far beyond the runs lies well above the `median`.
    events, runs
        How many runs met the condition, out of how many.
    inputs
        Each input's verdict and measures, for the event as a yes/no output.
    profiles
        By input, the chance at each of its values.
    change
        In a scenario: this chance less the present one.
    """

    condition: str
    chance: Estimate
    events: int
    runs: int
    inputs: tuple[InputResult, ...] = ()
    profiles: dict[str, ChanceCurve] = Field(default_factory=dict)
    failed: FailedRuns | None = None
    safe: SafeRanges | None = None
    change: Estimate | None = None
    diagnostics: tuple[Diagnostic, ...] = ()


class ScenarioResult(Record):
    """The answers under other input laws. `changes`, and `input_changes` by input and measure, are less the present."""

    name: str
    statistics: Statistics
    changes: Statistics
    distribution: Distribution
    limits: tuple[LimitResult, ...]
    inputs: tuple[InputResult, ...]
    input_changes: dict[str, dict[str, Estimate]]
    diagnostics: tuple[Diagnostic, ...] = ()


class OptionResult(Record):
    """An option's expected net benefit, and its chance of being the best once every input is known."""

    name: str
    mean: Estimate
    chance: Estimate


class Learning(Record):
    """What knowing an input or a group before deciding is worth; `net` is that less its `cost`."""

    name: str
    evppi: Estimate
    cost: float | None = None
    net: Estimate | None = None


class Decision(Record):
    """The choice among options.

    Attributes
    ----------
    best, sure
        The option with the highest expected net benefit, and how sure the runs make that.
    chance
        Its chance of still being the best once every input is known.
    evpi
        The value of knowing every input.
    inputs, sets
        The value of knowing each input, and each group.
    """

    best: str
    sure: float
    chance: Estimate
    options: tuple[OptionResult, ...]
    evpi: Estimate
    inputs: tuple[Learning, ...]
    sets: tuple[Learning, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
