"""The four checks."""

from functools import partial

from engine.exploring.held_out import FOLDS, HeldOut, cross_validating
from engine.exploring.refitting import Variant
from engine.exploring.robustness import varying_priors, varying_runs
from guiapp.charts.calibration import calibration_chart
from guiapp.charts.comparison import direct_chart
from guiapp.charts.robustness import learning_panels, prior_sensitivity_panels
from guiapp.findings.sentences import Finding
from guiapp.pages.checks import verdicts
from guiapp.pages.checks.refit import RefitTab
from guiapp.pages.tabs import ModelTab
from guiapp.window.widgets.banner import Banner


def _tell(banner: Banner, finding: Finding) -> None:
    banner.tell("warning" if finding.warning else "good", finding.text)


class HeldOutTab(RefitTab, ModelTab):
    title = "Held-out Runs"
    command = "&Cross-validate"
    explanation = (
        "Does the model predict runs that it has not seen? The analysis estimates this by reweighting its draws. "
        f"Cross-validation finds out by fitting {FOLDS} times, each time without a part of the runs."
    )
    check = cross_validating

    def show_check(self, found: HeldOut | None) -> None:
        if checks := found.checks if found else self.output.checks:
            _tell(self.verdict, verdicts.held_out(checks, found.gain_error if found else None))
            self.plot.compute(partial(calibration_chart, checks))


class DirectTab(ModelTab):
    title = "Against Direct Estimates"

    def build(self) -> None:
        self.verdict = Banner()
        self.column.addWidget(self.verdict)
        super().build()

    def refresh(self) -> None:
        if self.is_new():
            checks, finding = self.output.checks, verdicts.against_direct(self.output)
            self.verdict.info(finding.text) if checks and checks.disputed is None else _tell(self.verdict, finding)
            self.plot.compute(partial(direct_chart, self.output))


class PriorsTab(RefitTab, ModelTab):
    title = "Other Priors"
    command = "&Try Other Priors"
    explanation = (
        "Does the answer come from the runs or from the priors? This fits again with each part of the prior "
        "four times weaker and stronger, which takes a few times as long as the analysis did."
    )
    check = varying_priors

    def show_check(self, found: list[Variant] | None) -> None:
        _tell(self.verdict, verdicts.other_priors(self.output, found) if found else Finding(""))
        self.plot.compute(partial(prior_sensitivity_panels, self.output, found) if found else lambda: "Not tried yet.")


class RunsTab(RefitTab):
    title = "Fewer Runs"
    command = "&Try Fewer Runs"
    explanation = (
        "Had the estimates settled before the last runs were made? This analyses half of the runs, a quarter, "
        "and so on, which takes a few times as long as the analysis did."
    )
    check = varying_runs

    def show_check(self, found: list[Variant] | None) -> None:
        _tell(self.verdict, verdicts.fewer_runs(self.output, found) if found else Finding(""))
        self.plot.compute(partial(learning_panels, self.output, found) if found else lambda: "Not tried yet.")
