"""When to stop making runs. It stands apart from the machinery so that a project can hold it cheaply."""

from pydantic import Field

from engine.record import Record

USUAL_PRECISION = 0.2


class Goal(Record):
    """What further batches of runs are to settle, and how many runs they may take.

    Attributes
    ----------
    budget
        The most runs in all, failed ones and the first design included.
    limit
        A condition, whose chance is to be settled. Without one, the verdicts are.
    precision
        How far the chance's 95% interval may reach on either side, as a share of the chance.
    """

    budget: int | None = Field(
        None,
        ge=1,
        le=1_000_000,
        title="Most runs in all",
        description="With a budget, batches follow the design until the verdicts, or a limit's chance, are settled.",
    )
    limit: str = Field("", title="Limit", description="A condition, such as life < 6e5, whose chance is to be settled.")
    precision: float = Field(
        USUAL_PRECISION,
        gt=0,
        title="Precision",
        description="How far its interval may reach, as a share of the chance.",
    )
