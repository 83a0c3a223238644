"""Which runs and columns of a table to analyse."""

from engine.record import Record


class Selection(Record):
    """Left empty, `outputs` and `inputs` are the columns proposed for those roles."""

    outputs: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
