"""What the user wants measured, by either route."""

from pydantic import Field

from engine.record import Record


class Conditional(Record):
    """The MI of `inputs` with the output, once the inputs in `given` are known."""

    inputs: tuple[str, ...]
    given: tuple[str, ...]


class Request(Record):
    measures: tuple[str, ...] = ()  # keys, added to the default measures
    groups: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    interactions: bool = False  # of every pair among the leading inputs
    conditionals: tuple[Conditional, ...] = ()
    threshold: float = Field(0.01, gt=0)  # nats; below it an effect is of no practical interest
