"""The checks."""

from collections.abc import Sequence
from functools import partial

from engine.diagnostics import Diagnostic, texts
from engine.exploring.held_out import FOLDS, cross_validating
from engine.exploring.robustness import judge_priors, judge_runs, varying_priors, varying_runs
from engine.fitting.checks import HELD_OUT_CODES, judge_held_out
from engine.rechecks import HeldOut, Variant
from guiapp.charts.answers import predicted_chart
from guiapp.charts.calibration import calibration_chart
from guiapp.charts.comparison import direct_chart
from guiapp.charts.robustness import learning_panels, prior_sensitivity_panels
from guiapp.findings.trust import held_out_figures
from guiapp.pages.checks.refit import RefitTab
from guiapp.pages.tabs import ModelTab
from guiapp.window.widgets.banner import Banner

_UNDISPUTED = "No direct estimate contradicts the model, allowing for its noise."


def _tell(banner: Banner, diagnostics: Sequence[Diagnostic], opening: str = "") -> None:
    text = " ".join(filter(None, [opening, *(each.text for each in diagnostics)]))
    banner.tell("warning" if texts(diagnostics, "warning") else "info" if diagnostics and opening else "good", text)


class PredictedTab(ModelTab):
    title = "Predicted Against Observed"

    def applies(self) -> bool:
        return bool(self.output.checks and self.output.checks.observed)

    def refresh(self) -> None:
        if self.is_new():
            self.plot.compute(partial(predicted_chart, self.output))


class HeldOutTab(RefitTab, ModelTab):
    title = "Held-out Runs"
    key = "held_out"
    command = "&Cross-validate"
    explanation = (
        "Does the model predict runs that it has not seen? The analysis estimates this by reweighting its draws. "
        f"Cross-validation finds out by fitting {FOLDS} times, each time without a part of the runs, which takes "
        "about twice as long as the analysis did."
    )
    check = cross_validating

    def show_check(self, found: HeldOut | None) -> None:
        if checks := found.checks if found else self.output.checks:
            judged = list(judge_held_out(checks)) if found else self.output.diagnosed(*HELD_OUT_CODES)
            _tell(self.verdict, judged, held_out_figures(checks, found))
            self.plot.compute(partial(calibration_chart, checks))


class DirectTab(ModelTab):
    title = "Against Direct Estimates"

    def build(self) -> None:
        self.verdict = Banner()
        self.column.addWidget(self.verdict)
        super().build()

    def refresh(self) -> None:
        if self.is_new():
            checks, disputes = self.output.checks, self.output.diagnosed("disputed")
            if checks and checks.disputed is None:
                self.verdict.info(
                    "The model's figures refer to other inputs than were run, and the direct ones to the runs."
                )
            else:
                _tell(self.verdict, disputes, "" if disputes else _UNDISPUTED)
            self.plot.compute(partial(direct_chart, self.output))


class PriorsTab(RefitTab, ModelTab):
    title = "Other Priors"
    key = "other_priors"
    command = "&Try Other Priors"
    explanation = (
        "Does the answer come from the runs or from the priors? This fits again with each part of the prior "
        "four times weaker and stronger, which takes a few times as long as the analysis did."
    )
    check = varying_priors

    def show_check(self, found: Sequence[Variant] | None) -> None:
        _tell(self.verdict, [judge_priors(self.output, found)] if found else [])
        self.plot.compute(partial(prior_sensitivity_panels, self.output, found) if found else lambda: "Not tried yet.")


class RunsTab(RefitTab):
    title = "Fewer Runs"
    key = "fewer_runs"
    command = "&Try Fewer Runs"
    explanation = (
        "Had the estimates settled before the last runs were made? This analyses half of the runs, a quarter, "
        "and so on, which takes a few times as long as the analysis did."
    )
    check = varying_runs

    def show_check(self, found: Sequence[Variant] | None) -> None:
        _tell(self.verdict, [judge_runs(self.output, found)] if found else [])
        self.plot.compute(partial(learning_panels, self.output, found) if found else lambda: "Not tried yet.")
