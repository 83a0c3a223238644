"""What a model takes for granted, beyond its runs and its priors."""

from engine.record import Record


class Frame(Record):
    """It is stored with a fit, since a draw means nothing in another frame."""

    logarithmic: tuple[bool, ...]  # per input, whether it enters on a log scale
    idle: tuple[int, ...] = ()  # the inputs that the runs show to do nothing
    grouped: bool = True  # whether runs that share a draw or a point may share an error too
    long_tails: bool = True  # whether a warp such as the logarithm goes on bending beyond the runs
