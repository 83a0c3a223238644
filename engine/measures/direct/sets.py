"""Information for several inputs at once: groups, conditional MI and pair interactions (Lüdtke et al. 2008)."""

import numpy as np

from engine.measures.direct.determinism import fixes_output
from engine.measures.direct.information import Terms
from engine.measures.direct.interval import UNDEFINED, open_without_noise, unbounded
from engine.measures.direct.joint import JointEffects
from engine.measures.direct.panel import FEWEST_UNITS, Panel, in_layers
from engine.result import Estimate, SetResult

MOST_SET_RUNS = 10_000


class Sets:
    def __init__(self, panel: Panel, seed: int) -> None:
        self.panel, self._seed = panel.at_most(MOST_SET_RUNS), seed
        design, rng = panel.sample.design, np.random.default_rng(seed)
        self._places = in_layers(design.blocks[self.panel.runs[0]], rng) if design.shared else None
        self._known: dict[tuple[int, ...], Terms] = {}

    def estimated(self, item: SetResult, noise: Estimate) -> SetResult:
        too_few = self._places is not None and self._places.shape[1] < FEWEST_UNITS
        if too_few or self.panel.sample.design.kind == "one_at_a_time":  # no two inputs ever move together
            return item
        own, given = ([self.panel.sample.names.index(name) for name in names] for names in (item.inputs, item.given))
        terms = self._information(own + given)
        for part in [own[:1], own[1:]] if item.kind == "interaction" else filter(None, [given]):
            terms = terms.plus(self._information(part), sign=-1)
        own_fix, given_fix = (any(fixes_output(self.panel, index) for index in part) for part in (own, given))
        if item.kind == "interaction":
            mi = UNDEFINED if own_fix else terms.signed_estimate()
        else:
            mi = unbounded(terms.estimate()) if own_fix and not given_fix else terms.estimate()
        return item.model_copy(update={"mi": open_without_noise(mi, noise)})

    def _information(self, indices: list[int]) -> Terms:
        """A set tells no less than any member, though a search in more dimensions may see less."""
        parts = [tuple(sorted(set(indices))), *((index,) for index in indices)]
        for part in parts:
            if part not in self._known:
                rng = np.random.default_rng([self._seed, 0, len(part), *part])
                self._known[part] = JointEffects(self.panel, list(part)).together(rng, self._places)
        return max((self._known[part] for part in parts), key=lambda terms: terms.value)
