"""The Inputs page."""

from functools import partial
from pathlib import Path

from engine.arrays import Array
from engine.errors import InputError
from engine.inputs.declared import Declared, read_declared, write_declared
from engine.inputs.distribution import InputDistribution, input_distribution
from engine.inputs.editing import restricted
from engine.runs.sample import Sample
from engine.runs.selection import select
from engine.settling import settled
from engine.study import Study
from engine.wording import counted
from guiapp.charts.laws import correlations
from guiapp.pages.controls import button, column, row, yielding
from guiapp.pages.inputs.dependence import DependenceTab
from guiapp.pages.inputs.marginals import Marginals
from guiapp.pages.inputs.sets import Sets
from guiapp.window import dialogs
from guiapp.window.page import Page
from guiapp.window.shell import Shell
from guiapp.window.widgets.banner import Banner
from guiapp.window.widgets.tabs import FlatTabs
from guiapp.window.widgets.text import ElidedLabel
from guiapp.window.worker import Worker

_MOST_WARNINGS = 2


class InputsPage(Page):
    needs = "samples"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        document = self.document
        self.distribution: InputDistribution | None = None
        self.worker, self.filer = Worker(self), Worker(self)
        self.summary, self.banner, self.file_error, self.tabs = ElidedLabel(), Banner(), Banner(), FlatTabs()
        self.marginals, self.dependence, self.sets = Marginals(document), DependenceTab(document), Sets(document)
        for name, tab in ("Distributions", self.marginals), ("Dependence", self.dependence), ("Groups", self.sets):
            self.tabs.addTab(tab, name)
        self.reset = button("Recognise All", partial(self._declare, "Recognise all inputs", Declared()))
        load = button("Load…", self.load, "Read distributions from a TOML file, as --distributions does")
        save = button("Save…", self.save, "Write every input's distribution, declared or recognised, to a TOML file")
        heading = row((self.summary, 1), load, save, self.reset)
        self.setLayout(layout := column(heading, self.file_error, self.banner, yielding(self.tabs)))
        layout.setContentsMargins(0, 0, 0, 0)

    def refresh(self) -> None:
        sample, declared = self.document.sample, self.document.settings.distributions
        assert sample
        self.sets.show_request(sample.names)
        self.reset.setEnabled(bool(declared.names))
        count = sum(name in declared.marginals for name in sample.names)
        self.summary.setText(
            f"{counted(len(sample.names), 'input')}: {count} declared, {len(sample.names) - count} recognised from the "
            "runs. The measures refer to this distribution."
        )
        if self.is_new("sample", sample):
            self.tabs.setEnabled(False)  # until they show these inputs
        if self.is_new("distribution", sample, declared, self.document.settings.model):
            self.worker.start(partial(_describe, sample, declared), partial(self._show, sample))

    def load(self) -> None:
        def keep(study: Study) -> None:
            self.file_error.clear()
            self.document.edit("Load distributions", table=study.table, settings=study.settings)

        study = self.document.project.study
        if study and (path := dialogs.file_to_open(self, "Load distributions", dialogs.DISTRIBUTIONS)):
            self.filer.start(partial(_with_declared, study, path), keep, self.file_error.error)

    def save(self) -> None:
        if (distribution := self.distribution) and (
            path := dialogs.file_to_save(self, "Save distributions", "inputs.toml", dialogs.DISTRIBUTIONS)
        ):
            whole = distribution.to_declared()
            marginals = whole.marginals | self.document.settings.distributions.marginals
            self.file_error.clear()
            self.filer.start(
                partial(write_declared, whole.changed({"marginals": marginals}), path),
                lambda _: self.shell.say(f"Saved {path.name}"),
                self.file_error.error,
            )

    def _declare(self, step: str, declared: Declared) -> None:
        self.file_error.clear()
        self.document.change_settings(step, {"distributions": declared})

    def _show(self, sample: Sample, found: tuple[InputDistribution, Array, str]) -> None:
        distribution, matrix, fault = found
        self.distribution = distribution
        self.tabs.setEnabled(True)
        self.marginals.show_inputs(sample, distribution)
        self.dependence.show_inputs(sample, distribution, matrix)
        declared, warnings = self.document.settings.distributions, list(distribution.warnings)
        if self.document.settings.is_direct:
            warnings.insert(
                0, "Direct estimates describe the inputs as they were run. Only a model uses this page's laws."
            )
        if fault:
            usable = restricted(declared, sample.names)
            cure = ("Remove Those", usable) if usable != declared else ("Recognise All", Declared())
            self.banner.error(fault, (cure[0], partial(self._declare, "Remove declarations", cure[1])))
        else:
            more = len(warnings) - _MOST_WARNINGS
            self.banner.warning("\n".join(warnings[:_MOST_WARNINGS]) + f" And {more} more." * (more > 0))


def _describe(sample: Sample, declared: Declared) -> tuple[InputDistribution, Array, str]:
    """Work out the inputs' distribution and correlations.

    If the declarations do not suit the runs, give the recognised distribution and the reason.
    """
    try:
        distribution, fault = input_distribution(sample, declared), ""
    except InputError as error:
        distribution, fault = input_distribution(sample, Declared()), str(error)
    return distribution, correlations(distribution, sample.representative), fault


def _with_declared(study: Study, path: Path) -> Study:
    study = settled(Study(study.table, study.settings.changed({"distributions": read_declared(path)})))
    input_distribution(select(study.table, study.settings.selection)[0], study.settings.distributions)
    return study
