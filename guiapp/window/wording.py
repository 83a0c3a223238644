"""The engine's messages name the command line's options; here they name the window's controls."""

import re

_PLACES = {
    "input|output|ignore": "the Columns tab",
    "append": "Append Runs",
    "steps(?: last)?|encoding|separator|decimal|header-line|sheet|run-column|step-column": "the File tab",
}
_WHOLE = {
    "Give its --encoding": "Choose its encoding",
    "give its --encoding": "choose its encoding",
    "give --encoding": "choose its encoding",
    "both --run-column and --step-column": "both a run column and a step column",
    "--separator, --decimal and --header-line": "the separator, the decimal mark and the header line in the File tab",
    "with --input, or name it with --output or --ignore": "in the Columns tab",
}


def for_window(message: str) -> str:
    for phrase, words in _WHOLE.items():
        message = message.replace(phrase, words)
    for options, place in _PLACES.items():
        message = re.sub(rf"\bwith --(?:{options})\b", f"in {place}", message)
        message = re.sub(rf"(?<= )--(?:{options})\b", place, message)
    return message
