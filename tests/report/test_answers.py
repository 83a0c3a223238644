"""How the answers are put into words."""

import pytest

from engine.estimates import Estimate
from guiapp.findings.answers import amount, chance_text


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((1128412.0, 1079100.0, 1165300.0), "1,128,000 (1,079,000 to 1,165,000)"),
        ((1e9 + 1.114, 1e9 + 1.06, 1e9 + 1.165), "1,000,000,001.11 (1,000,000,001.06 to 1,000,000,001.16)"),
        ((-2e-11, -2e-6, 0.00143), "0.0000 (0.0000 to 0.0014)"),
        ((3.14e-9, 2.01e-9, 4.26e-9), "3.1e−09 (2e−09 to 4.3e−09)"),
        ((0.2, 0.2, 0.2 + 3e-17), "0.2"),
    ],
)
def test_an_amount_has_the_digits_that_its_interval_supports(numbers, text):
    assert amount(Estimate(**dict(zip(("estimate", "low", "high"), numbers, strict=True)))) == text


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((0.104, 0.086, 0.125), "10.4% (8.6% to 12.5%)"),
        ((0.000135, 1e-12, 0.014), "1 in 7,400 (under 1 in a billion to 1 in 71)"),
        ((1 / 130, 1 / 132, 1 / 128), "1 in 130 (1 in 132 to 1 in 128)"),
        ((0.995, 0.98, 1.0), "all but 1 in 200 (98% to 100%)"),
    ],
)
def test_a_chance_is_written_as_people_say_it(numbers, text):
    assert chance_text(Estimate(**dict(zip(("estimate", "low", "high"), numbers, strict=True)))) == text
