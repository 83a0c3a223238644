"""Which inputs can be fixed together."""

from collections.abc import Sequence

import numpy as np

from engine.answers import Fixable
from engine.arrays import Arrays
from engine.estimates import Estimate
from engine.inputs.tabulated import Categorical
from engine.inputs.values import typical
from engine.jobs import Job
from engine.measures.posterior.integration import OVERALL
from engine.measures.verdicts import SURE
from engine.questions.integration import Case, Integrand, integrating
from engine.questions.summaries import by_mean
from engine.questions.variance import changes

_SIZES = 256, 2048
_SHARE_PER_NAT = 2.0  # a small share of the variance carries half as many nats


def fixing(case: Case, candidates: Sequence[int]) -> Job[Fixable]:
    """Fix as many of the candidates as leave their joint effect surely negligible, the least first.

    Overall effects, which see the noise too, are added up. The mean's joint total is then measured, since inputs that
    stand in for one another each have none.
    """
    problem, overall = case.fitted.problem, np.concatenate(case.fitted.fit.posterior[OVERALL])
    ordered = sorted(candidates, key=lambda j: overall[:, j].mean())
    sums = np.quantile(np.cumsum(overall[:, ordered], axis=1), SURE, axis=0)
    chosen, laws = ordered[: np.count_nonzero(sums <= problem.grounds.threshold)], case.inputs.marginals
    while chosen:
        values = {j: typical(laws[j]) for j in sorted(chosen)}
        found = yield from integrating(case, lambda at, v=values: _errors(at, v), "fixing inputs", _SIZES)  # type: ignore[misc]
        if np.quantile(found["total"], SURE) <= _SHARE_PER_NAT * problem.settings.request.threshold:
            named = {
                case.inputs.names[j]: law.names[int(value)] if isinstance(law := laws[j], Categorical) else value
                for j, value in values.items()
            }
            return Fixable(inputs=tuple(named), values=named, error=by_mean(found["error"]))
        chosen = chosen[: len(chosen) * 3 // 4]
    return Fixable(inputs=(), values={}, error=Estimate(estimate=0, low=0, high=0))


def _errors(at: Integrand, values: dict[int, float]) -> Arrays:
    """Give the inputs' joint total effect, and the mean squared change from fixing them at these values."""
    places, fixed = at.places(values), at.x.copy("F")
    fixed[:, places] = [values[at.relevant[place]] for place in places]
    own, freed, held = changes(at, [at.keeping(set(range(len(at.relevant))).difference(places), slice(None)), fixed])
    return {"total": np.mean((own - freed) ** 2) / 2, "error": np.mean((own - held) ** 2)}
