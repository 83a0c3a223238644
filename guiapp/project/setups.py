"""What a project remembers about how its runs are made. Nothing here is ever run by opening the project."""

from engine.record import Record


class Setups(Record):
    pass
