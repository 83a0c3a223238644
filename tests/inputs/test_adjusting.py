import numpy as np
import pytest

from engine.inputs.adjusting import adjusted, adjustment
from engine.inputs.guesses import resembling
from engine.inputs.marginals import FAMILIES, LogNormal, Normal


def test_closed_forms():
    normal, skewed = adjusted(Normal(mean=10, sd=2), 0.5, 0.25), adjusted(LogNormal(median=3, log_sd=0.4), 0, 2)
    assert (normal.mean, normal.sd) == pytest.approx((10 + 2 * 1.644854, 0.5))
    assert (skewed.median, skewed.log_sd) == pytest.approx((3, 0.8))


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - {"categorical", "discrete"}))
def test_any_law_is_adjusted_by_as_much_as_was_asked(family):
    law = resembling(family, np.random.default_rng(0).gamma(4, size=300))
    assert adjustment(law, adjusted(law, -0.2, 0.5)) == pytest.approx((-0.2, 0.5), abs=0.005)
