"""One posterior draw, ready to be integrated over the inputs."""

import numpy as np

from engine.arrays import Array
from engine.inputs.joint import InputDistribution
from engine.measures.posterior.nodes import Points
from engine.models.law import Law, Mixture


class Draw:
    """Only the `relevant` inputs can matter: those that the law uses, and those that depend on them.

    `inputs` is their distribution, with whatever was inferred about it drawn afresh. A `place` indexes them.
    """

    def __init__(self, law: Law, inputs: InputDistribution, points: Points, rng: np.random.Generator) -> None:
        self.law, self._points = law, points
        used = set(np.flatnonzero(law.uses).tolist()) or {0}
        self.relevant = sorted(used.union(*(block for block in inputs.blocks if used.intersection(block))))
        self.inputs = inputs.restricted(self.relevant).vary(rng)

    def levels(self, count: int, stream: int = 0) -> Array:
        return self._points.levels(count, self.relevant, stream)

    def sample(self, count: int) -> Array:
        return self.inputs.sample(self.levels(count, stream=1))[0]

    def mixture(self, x: Array) -> Mixture:
        """At points (relevant inputs, ...). The law does not read the other inputs, so they are left unset."""
        x = x.reshape(len(x), -1)
        if len(x) < len(self.law.uses):
            x, known = np.empty((len(self.law.uses), x.shape[1])), x
            x[self.relevant] = known
        return self.law.mixture(x.T)
