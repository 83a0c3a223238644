"""Information for several inputs at once: groups, conditional MI and pair interactions (Lüdtke et al. 2008)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.measures.direct.design import Design
from engine.measures.direct.determinism import fixes_output
from engine.measures.direct.information import Terms
from engine.measures.direct.interval import UNDEFINED, unbounded
from engine.measures.direct.joint import Joint
from engine.measures.request import Request
from engine.result import SetResult

MOST_SET_RUNS = 10_000
LEADING = 6  # inputs whose pairs are examined


class Sets(NamedTuple):
    design: Design

    def requested(self, request: Request) -> list[SetResult]:
        """The groups and conditionals, not yet estimated."""
        sets = [SetResult(kind="group", name=name, inputs=inputs, mi=UNDEFINED) for name, inputs in request.groups.items()]
        for asked in request.conditionals:
            name = f"{', '.join(asked.inputs)} given {', '.join(asked.given)}"
            sets.append(SetResult(kind="conditional", name=name, inputs=asked.inputs, given=asked.given, mi=UNDEFINED))
        names = self.design.sample.names
        for item in sets:
            if not item.inputs or not {*item.inputs, *item.given} <= set(names) or set(item.inputs) & set(item.given):
                raise InputError(f"{item.name!r} must name different inputs among: {', '.join(names)}.")
        return sets

    def pairs(self, ranked: list[int]) -> list[SetResult]:
        names = [self.design.sample.names[index] for index in sorted(ranked[:LEADING])]
        return [
            SetResult(kind="interaction", name=" × ".join(pair), inputs=pair, mi=UNDEFINED)
            for pair in combinations(names, 2)
        ]

    def estimated(self, item: SetResult, rng: np.random.Generator) -> SetResult:
        own, given = ([self.design.sample.names.index(name) for name in names] for names in (item.inputs, item.given))
        terms = self._information(own + given, rng)
        for part in [own[:1], own[1:]] if item.kind == "interaction" else filter(None, [given]):
            terms = terms.plus(self._information(part, rng), sign=-1)
        own_fix, given_fix = (any(fixes_output(self.design, index) for index in part) for part in (own, given))
        if item.kind == "interaction":
            mi = UNDEFINED if own_fix else terms.signed_estimate()
        else:
            mi = unbounded(terms.estimate()) if own_fix and not given_fix else terms.estimate()
        return item.model_copy(update={"mi": mi})

    def _information(self, indices: list[int], rng: np.random.Generator) -> Terms:
        return Joint(self.design, sorted(set(indices))).together(rng)
