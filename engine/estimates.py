"""What an analysis finds about each input. These records are in the JSON of `stochsense analyze --json`."""

from typing import Literal

from pydantic import Field

from engine.record import Record

Verdict = Literal["influential", "negligible", "unresolved"]
DesignKind = Literal[
    "random",
    "latin_hypercube",
    "factorial",
    "saltelli",
    "morris",
    "one_at_a_time",
    "crossed",
    "nested",
    "sampler",
    "optimiser",
]
DIRECT = "direct"  # the name of the route that fits no model


class Estimate(Record):
    """A number with its central 95% interval. Undefined and infinite numbers are None.

    Attributes
    ----------
    estimate, low, high
        The number, and the ends of its interval.
    unbounded
        Whether the number is infinite, as opposed to undefined.
    median, rhat, ess, mcse
        On the posterior route: the draws' median, R-hat, effective sample size and Monte Carlo standard error.
    noise_floor
        On the direct route: what an inert input stays under 95% of the time.
    """

    estimate: float | None
    low: float | None = None
    high: float | None = None
    unbounded: bool = False
    median: float | None = None  # posterior route
    rhat: float | None = None
    ess: float | None = None
    mcse: float | None = None
    noise_floor: float | None = None  # direct route: what an inert input stays under 95% of the time

    def text(self, digits: int = 3) -> str:
        """Write it as, for instance, "0.310 (0.250 to 0.380)"."""
        if self.estimate is None:
            return "unbounded" if self.unbounded else "undefined"
        form = f"z.{digits}f" if abs(self.estimate) < 1000 else ".3g"
        interval = "" if self.high is None else f" ({self.low:{form}} to {self.high:{form}})"
        return f"{self.estimate:{form}}{interval}"


class Curve(Record):
    """An input's separation curves: each class's middle value and, per measure key, its distance."""

    centres: tuple[float, ...]
    distances: dict[str, tuple[float, ...]]


class InputResult(Record):
    """What was found about one input, for one output.

    Attributes
    ----------
    distribution
        The input's law that the measures refer to, in words; empty on the direct route.
    verdict
        "influential", "negligible" or "unresolved".
    reason, note
        Where the verdict needs explaining, a code and a sentence.
    partners
        The inputs that it interacts with, where the reason names them.
    measures
        The estimates, by the keys of `MEASURES`.
    rank_probabilities
        Its chances of being first, second, and so on, by MI.
    curve
        Its separation curves.
    classical
        The design's own estimates, if it has any, such as Saltelli's or Morris's.
    """

    name: str
    unit: str = ""
    description: str = ""
    distribution: str = ""  # the law of the input that the measures refer to; empty on the direct route
    verdict: Verdict
    reason: str = ""  # a code, when the verdict needs explaining
    partners: tuple[str, ...] = ()  # the inputs that it interacts with, where the reason names them
    note: str = ""  # the reason as a sentence
    measures: dict[str, Estimate]
    rank_probabilities: tuple[float, ...] = ()  # of being first, second, ... by MI
    curve: Curve | None = None
    classical: dict[str, Estimate] = Field(default_factory=dict)  # the design's own estimators, if it has any


class SetResult(Record):
    """Information in nats for several inputs at once: a group's MI, a pair's interaction or a conditional MI.

    With a model, `sobol` is a pair's second-order index, or the share of the variance that the set adds to `given`.
    """

    kind: Literal["group", "interaction", "conditional"]
    name: str
    inputs: tuple[str, ...]
    given: tuple[str, ...] = ()
    mi: Estimate
    sobol: Estimate | None = None


class Checks(Record):
    """Evidence on whether a fitted model can be trusted."""

    held_out: int  # runs predicted without themselves or their replicates
    calibration: tuple[float, ...]  # share of held-out runs in each tenth of their predictive law
    coverage: float  # share inside their 90% predictive interval
    log_score_gain: float  # nats per run, over ignoring the inputs
    direct_mi: tuple[Estimate, ...]  # per input, by KSG
    disputed: tuple[str, ...] | None = None  # inputs where the model contradicts it; None if their inputs' laws differ
    q2: float | None = None  # the share of the held-out runs' variance that the predicted means explain
    q2_interval: tuple[float, float] | None = None
    observed: tuple[float, ...] = ()  # some held-out runs' outputs,
    predicted: tuple[float, ...] = ()  # and their predicted means


class Exclusion(Record):
    """Runs left out for one reason, numbered from 1 in the table's order."""

    reason: str
    runs: tuple[int, ...]


class DesignResult(Record):
    """How the runs were laid out."""

    kind: DesignKind
    name: str
    description: str
    draws: int  # independent ones, of the input that has fewest


class Joint(Record):
    """The inputs' effects on a whole time series, or on all the outputs at once."""

    name: str
    outputs: tuple[str, ...]
    energy_shares: dict[str, Estimate]  # by input: the share by which knowing it brings two runs' outputs closer
