"""Where the window keeps the options that the engine's errors and diagnostics name."""

from collections.abc import Iterable

from engine.wording import listed

PLACES = {
    **dict.fromkeys(["input", "output", "ignore", "category", "kind"], "the Columns tab"),
    **dict.fromkeys(["encoding", "separator", "decimal", "header_line", "sheet"], "the File tab"),
    **dict.fromkeys(["steps", "run_column", "step_column", "as_is"], "the File tab"),
    **dict.fromkeys(["derive", "where"], "the Runs step"),
    **dict.fromkeys(["journal", "retry_failed"], "Start Afresh and Retry failed runs, in Your Simulator"),
    "model": "the Model step",
    "append": "Append Runs",
}


def with_places(text: str, options: Iterable[str]) -> str:
    places = dict.fromkeys(PLACES[option] for option in options)
    return f"{text} See {listed(places)}." if places else text
