"""How long a fit still has to go."""

from collections import deque

_MEMORY, _LEAST = 20.0, 1.0  # seconds of progress that an estimate rests on


class Pace:
    def __init__(self) -> None:
        self._marks: deque[tuple[float, float]] = deque()

    def forget(self) -> None:
        self._marks.clear()

    def seconds_left(self, now: float, fraction: float) -> float | None:
        """Note the progress, and extrapolate its recent rate. A fall in the fraction starts a new round."""
        marks = self._marks
        if marks and fraction < marks[-1][1]:
            marks.clear()
        marks.append((now, fraction))
        while len(marks) > 2 and now - marks[1][0] > _MEMORY:
            marks.popleft()
        elapsed, done = now - marks[0][0], fraction - marks[0][1]
        return (1 - fraction) * elapsed / done if elapsed >= _LEAST and done > 0 else None


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds) if seconds < 20 else 5 * round(seconds / 5))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
