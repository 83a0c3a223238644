"""An ordinary study with a known answer, and how an analysis of it can be wrong."""

from dataclasses import dataclass, field

import numpy as np

from tests.analysis.conftest import ranked

TOLERANCE = 0.04  # a number may be three times as far out if its interval holds the truth


@dataclass
class Trap:
    """Inputs are numbered from 0, and named x0, x1, ..."""

    x: np.ndarray
    y: np.ndarray
    found: tuple[int, ...] = ()  # must be influential, on a model's route
    matter: tuple[int, ...] = ()  # must not be negligible
    inert: tuple[int, ...] = ()  # must not be influential
    first_order: dict[int, float] = field(default_factory=dict)
    mi: dict[int, float] = field(default_factory=dict)
    kind: str | None = None

    def analysed(self, **settings):
        return ranked({f"x{j}": values for j, values in enumerate(self.x.T)} | {"y": self.y}, **settings)

    def faults(self, output):
        inputs, direct = output.inputs, output.is_direct
        wrong = [j for j in self.inert if inputs[j].verdict == "influential"]
        wrong += [j for j in (*self.found, *self.matter) if inputs[j].verdict == "negligible"]
        wrong += [j for j in self.found if inputs[j].verdict == "unresolved" and not direct]
        faults = [f"x{j} is {inputs[j].verdict}" for j in wrong]
        for key in "first_order", "mi":
            for j, truth in getattr(self, key).items():
                found = inputs[j].measures[key]
                if found.estimate is None:
                    faults += [] if direct else [f"x{j} has no {key}"]
                    continue
                covered = found.low <= truth <= found.high
                if abs(found.estimate - truth) > (np.inf if covered and direct else TOLERANCE * (1 + 2 * covered)):
                    faults.append(
                        f"{key} of x{j} is {found.estimate:.3f} ({found.low:.3f} to {found.high:.3f}), not {truth:.3f}"
                    )
        return faults + [f"the design is taken for {output.design.kind}"] * (
            self.kind not in (None, output.design.kind)
        )
