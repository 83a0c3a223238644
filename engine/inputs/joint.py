"""The joint law of all inputs: marginals, and blocks of dependent inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.arrays import Array
from engine.diagnostics import Diagnostic, texts
from engine.inputs.copula import Copula
from engine.inputs.declared import Correlation, Declared
from engine.inputs.marginals import Marginal
from engine.inputs.observed import Observed
from engine.inputs.recognition import Recognised
from engine.inputs.shares import Shares
from engine.scaling import mid_ranks

type Coupling = Copula | Shares | Observed


@dataclass(frozen=True, eq=False)
class InputDistribution:
    """The joint law of all the inputs. Values are in the runs' own units, and a category is its level's code."""

    names: tuple[str, ...]
    marginals: tuple[Marginal, ...]
    couplings: tuple[Coupling, ...] = ()
    posteriors: tuple[Recognised, ...] = ()  # one per input, or none if nothing was inferred
    diagnostics: tuple[Diagnostic, ...] = ()
    declared: frozenset[int] = frozenset()  # the inputs whose marginals were
    as_run: bool = False  # the runs could be a sample of it, so what they show can be compared with a model

    @property
    def warnings(self) -> tuple[str, ...]:
        return texts(self.diagnostics, "warning")

    @property
    def notes(self) -> tuple[str, ...]:
        return texts(self.diagnostics, "note")

    @property
    def blocks(self) -> tuple[tuple[int, ...], ...]:
        """The groups of mutually dependent inputs."""
        return tuple(coupling.members for coupling in self.couplings)

    @property
    def sampled(self) -> set[int]:
        """The inputs whose joint law is known only by a sample of its points."""
        return {j for c in self.couplings if isinstance(c, Observed) and c.sampled for j in c.members}

    def sample(self, u: Array, scores: Array | None = None) -> tuple[Array, Array]:
        """Turn uniform points into points of this distribution.

        Parameters
        ----------
        u
            Points in the unit cube, of shape (points, inputs).
        scores
            ``scores_of(u)``. A caller that reuses u saves time by passing these, and storing u in Fortran order.

        Returns
        -------
        x, levels
            The points, and each input's own probability level at them, both of the shape of u.
        """
        x, levels = np.empty((2, *u.shape[::-1]))
        levels[:] = u.T
        for j in self._independent():
            x[j] = self.marginals[j].quick_quantile(levels[j], None if scores is None else scores[:, j])
        for coupling in self.couplings:
            block = list(coupling.members)
            known = None if scores is None else scores.T[block]
            for j, drawn in zip(block, coupling.sample(self._laws(coupling), levels[block], known), strict=True):
                x[j], levels[j] = drawn
        return x.T, levels.T

    def given(self, fixed: Sequence[int] | Array, x: Array, u: Array) -> Array:
        """Draw points that share some inputs with x, the others following their conditional law.

        Parameters
        ----------
        fixed
            The indices of the inputs to keep.
        x
            Points of shape (B, inputs).
        u
            Uniform points of shape (M, inputs), or (B, M, inputs) to give each row of x its own.

        Returns
        -------
        Array
            M points for each row of x, of shape (B, M, inputs).
        """
        is_fixed = np.zeros(len(self.names), bool)
        is_fixed[list(fixed)] = True
        levels = np.moveaxis(u if u.ndim == 3 else u[None], -1, 0)
        points = np.repeat(x.T[:, :, None].astype(float), levels.shape[2], 2)
        for j in self._independent():
            if not is_fixed[j]:
                points[j] = self.marginals[j].quick_quantile(levels[j])
        for coupling in self.couplings:
            block, laws = np.array(coupling.members), self._laws(coupling)
            held = is_fixed[block]
            if not held.any():
                drawn = coupling.sample(laws, levels[block].reshape(len(block), -1), None)
                points[block] = [values.reshape(levels.shape[1:]) for values, _ in drawn]
            elif not held.all():
                points[block[~held]] = coupling.given(laws, held, x.T[block], levels[block])
        return np.moveaxis(points, 0, -1)

    def nearly_fixed(self, j: int) -> bool:
        """Whether knowing the other inputs leaves under a tenth of the variance of this one's ranks."""
        rng, others = np.random.default_rng(0), [k for k in range(len(self.names)) if k != j]
        x = self.sample(rng.random((64, len(self.names))))[0]
        levels = self.marginals[j].cdf(self.given(others, x, rng.random((16, len(self.names))))[..., j])
        return bool(levels.var(axis=1).mean() < 0.1 * levels.var())

    def as_declared(self, j: int, values: Array) -> Array:
        """An input's values in the runs or, rank for rank, those of the marginal that was declared in their place."""
        return self.marginals[j].quantile(mid_ranks(values)) if j in self.declared else values

    def vary(self, rng: np.random.Generator) -> InputDistribution:
        """A posterior draw of whatever was inferred. `blocks`, `discrete` and `logarithmic` stay as they are."""
        marginals = tuple(posterior.draw(rng) for posterior in self.posteriors) or self.marginals
        couplings = tuple(coupling.vary(rng) for coupling in self.couplings)
        return replace(self, marginals=within(couplings, marginals), couplings=couplings)

    def relevant(self, uses: Array) -> list[int]:
        """List the inputs in a mask and those that depend on them; at least one."""
        used = set(np.flatnonzero(uses).tolist()) or {0}
        return sorted(used.union(*(block for block in self.blocks if used.intersection(block))))

    def restricted(self, kept: Sequence[int]) -> InputDistribution:
        """The law of some inputs, in rising order, which must include the whole of any block they touch."""
        places = {j: place for place, j in enumerate(kept)}
        return InputDistribution(
            tuple(self.names[j] for j in kept),
            tuple(self.marginals[j] for j in kept),
            tuple(
                replace(c, members=tuple(places[j] for j in c.members))
                for c in self.couplings
                if c.members[0] in places
            ),
            tuple(self.posteriors[j] for j in kept) if self.posteriors else (),
        )

    def to_declared(self) -> Declared:
        """This distribution, stated as certain. Blocks that no copula describes go on following the runs."""
        names = self.names
        observed = [tuple(names[j] for j in c.members) for c in self.couplings if not isinstance(c, Copula)]
        following = set().union(*observed)
        correlations = [
            Correlation(first=names[first], second=names[second], value=copula.correlation[i, j])
            for copula in self.couplings
            if isinstance(copula, Copula)
            for (i, first), (j, second) in combinations(enumerate(copula.members), 2)
            if copula.correlation[i, j]
        ]
        marginals = {name: law for name, law in zip(names, self.marginals, strict=True) if name not in following}
        return Declared(marginals=marginals, correlations=tuple(correlations), observed=tuple(observed))

    def _independent(self) -> list[int]:
        return sorted(set(range(len(self.names))).difference(*self.blocks))

    def _laws(self, coupling: Coupling) -> list[Marginal]:
        return [self.marginals[j] for j in coupling.members]


def within(couplings: Sequence[Coupling], marginals: Sequence[Marginal]) -> tuple[Marginal, ...]:
    """The marginals, with those that a block's own law implies in their places."""
    implied = {
        j: law for c in couplings if isinstance(c, Shares) for j, law in zip(c.members, c.marginals, strict=True)
    }
    return tuple(implied.get(j, law) for j, law in enumerate(marginals))
