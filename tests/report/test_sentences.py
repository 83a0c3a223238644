import numpy as np
import pytest

from engine.diagnostics import warning
from engine.estimates import Estimate
from engine.result import Result
from guiapp.findings.numbers import Fixed, Share, interval, number
from guiapp.findings.overview import result_findings
from guiapp.findings.sentences import headline, output_findings
from tests.report.studies import made_input as given
from tests.report.studies import made_output


def said(findings):
    return " ".join(finding.text for finding in findings)


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ([given("a", 0.5, first=1)], "a shapes y."),
        ([given("a", 0.1), given("b", 0.5, first=1)], "b matters most for y."),
        (
            [given("Vp", 0.28, first=0.45), given("Tp", 0.3, first=0.55), given("Ia", 0.05)],
            "Tp and Vp matter most for y and cannot be told apart.",
        ),
        (
            [given("a", 0.3, first=0.8), given("b", 0.25, first=0.2)],
            "a is the likeliest to matter most for y (a chance of 80%), closely followed by b.",
        ),
        ([given("a", 0.3, first=1), given("b", 0.01, "unresolved")], "a is the only input shown to shape y."),
        ([given("a", 0, "negligible", 1)], "No input has an effect of practical size on y."),
        (
            [given("a", 0.02, "unresolved", 1), given("b", 0, "negligible")],
            "These runs do not show that any input shapes y.",
        ),
        (
            [given("a", 0.002, first=0.6, reason="interaction"), given("b", 0.001, first=0.4, reason="interaction")],
            "No input is shown to shape y alone, but a and b matter in combination.",
        ),
        ([given("a", 0.4), given("b", np.inf, first=1)], "b fixes y exactly."),
        ([given("a", np.inf, first=0.5), given("b", np.inf, first=0.5)], "a and b each fix y exactly."),
        ([given("a", None, "unresolved"), given("b", 0.2, first=1)], "b is the only input shown to shape y."),
    ],
)
def test_the_headline_follows_the_numbers(inputs, expected):
    output = made_output(*inputs)
    assert headline(output) == expected
    assert output_findings(output, 0.01)[0].text == expected


def test_an_unresolved_input_that_surely_tells_little_alone_is_explained():
    text = said(output_findings(made_output(given("a", 0.5, first=1), given("b", 0.001, "unresolved")), 0.01))
    assert "b tells little alone" in text and "too few" not in text


def test_rivals_are_named_in_the_order_of_the_chart():
    output = made_output(given("Tp", 0.28, first=0.55), given("Vp", 0.3, first=0.45))
    assert headline(output).startswith("Vp and Tp")


def test_warnings_come_first_and_every_input_is_accounted_for():
    inputs = [given("a", 0.5, first=1), given("b", 0.1), given("c", 0.02, "unresolved"), given("d", 0, "negligible")]
    findings = output_findings(made_output(*inputs, diagnostics=[warning("any", "Beware.")]), 0.02)
    assert [finding.warning for finding in findings] == [True] + [False] * (len(findings) - 1)
    for part in (
        "0.50 (0.40 to 0.60) nats",
        "b also matters",
        "whether c matters",
        "d is negligible",
        "is under 0.02 nats",
    ):
        assert part in said(findings)


def test_a_rare_event_is_worded_on_its_own_scale():
    output = made_output(given("a", 0.0012, first=1), given("b", 0, "negligible"), threshold_scale=0.02)
    text = said(output_findings(output, 0.01))
    assert "a is the only input" in text and "0.00120 (0.00096 to 0.00144)" in text and "under 0.0002 nats" in text


def test_a_remainder_with_structure_is_not_called_noise():
    output = made_output(given("a", 0.5, first=1), noise_share=Estimate(estimate=0.4), unexplained=["a"])
    assert "40% of the variance remains unexplained" in said(output_findings(output, 0.01))


def test_an_effect_that_the_variance_misses_is_pointed_out():
    plain, hidden = (made_output(given("a", 0.3, first=1, share=share)) for share in (0.45, 0.01))
    assert "far more than" not in said(output_findings(plain, 0.01))
    assert "a shapes the distribution far more than" in said(output_findings(hidden, 0.01))


def test_a_note_is_said_once_for_the_inputs_that_share_it():
    shy = [given(name, 0.001, reason="interaction") for name in "bc"]
    assert "Alone each of b and c tells little" in said(
        output_findings(made_output(given("a", 1, first=1), *shy), 0.01)
    )


def test_a_direct_noise_limit_near_the_whole_is_not_called_noise():
    def noise(model, share):
        output = made_output(given("a", 1, first=1), model=model, noise_share=Estimate(estimate=share))
        return output_findings(output, 0.01)[-1].text

    assert "up to 30%" in noise("direct", 0.3)
    assert "noise" not in noise("direct", 1.0)
    assert "about 95%" in noise("adaptive", 0.95)


def led_by(leader, **fields):
    inputs = [given(name, 0.5 if name == leader else 0.1, first=float(name == leader)) for name in "ab"]
    return made_output(*inputs, given("c", 0, "negligible"), **fields)


def test_a_time_series_says_who_leads_when():
    steps = [led_by("ab"[t > 2], name=f"d[t={t}]", series="d", time=t) for t in (3, 1, 2)]
    text = said(result_findings(Result(model="direct", seed=0, outputs=steps), 0.01))
    assert "For d, the lead goes to a from t = 1 to 2 and b at t = 3." in text
    assert "Negligible for every output: c." in text


def test_many_outputs_take_a_bounded_number_of_sentences():
    outputs = [
        led_by("ab"[n < 50], name=f"y{n}", diagnostics=[warning("any", "Shared."), warning("any", f"Own {n}.")])
        for n in range(200)
    ]
    findings = result_findings(Result(model="direct", seed=0, outputs=outputs), 0.01)
    assert len(findings) < 15
    assert findings[0] == ("Shared.", True)
    assert "196 more warnings" in said(findings)
    assert "a ranks first for 150 of the 200 outputs" in said(findings)


def test_numbers_are_rounded_for_reading():
    values = [1234.56, 999.7, -0.012345, 1.5e-7, 2e9, Fixed(-1e-9), Share(0.999), Share(0.0), np.inf]
    expected = ["1,235", "1,000", "−0.0123", "1.5e−7", "2e9", "0.000", "over 99%", "0%", "unbounded"]
    assert list(map(number, values)) == expected
    assert interval(Estimate(estimate=None, low=2, unbounded=True)) == "unbounded (2.000 or more)"
    assert interval(Estimate(estimate=2e-6, low=1e-6, high=3e-6), "gini") == "2e−6 (1e−6 to 3e−6)"
