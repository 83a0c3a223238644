"""Bringing the contents of an older project file up to the present format."""

from typing import Any

from engine.arrays import Arrays
from engine.fitting.checks import disputed
from engine.inputs.declared import Declared
from engine.result import OutputResult


def migrate(document: dict[str, Any], folders: dict[str, Arrays]) -> None:
    """In place. `folders` holds the file's arrays."""
    if document["format"] == 1:
        for entry in document["entries"]:
            declared = Declared.model_validate(entry["settings"]["distributions"])
            for output in entry["result"]["outputs"]:
                if output["checks"]:
                    _complete_fit(entry["fits"][output["name"]], output, comparable=not declared.names)
        for arrays in folders.values():
            for name in arrays.keys() & {"figures/values/effect", "figures/shapes/effect"}:
                arrays[name.replace("effect", "overall_mi")] = arrays.pop(name)


def _complete_fit(fit: dict[str, Any], output: dict[str, Any], comparable: bool) -> None:
    """Format 1 worked these out on opening. The inputs' scales now come from the laws that its result names."""
    result = OutputResult.model_validate(output)
    assert result.checks
    laws = [each.distribution for each in result.inputs]
    fit["logarithmic"] = [law.startswith(("log-uniform (", "log-normal (")) or "on a log scale)" in law for law in laws]
    fit["restarts"] = 0
    output["checks"]["disputed"] = disputed(result.checks, result.inputs, dependent=()) if comparable else None
