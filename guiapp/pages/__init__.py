"""The steps of a study, in working order. Importing this list loads none of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """A step of a study. Its page is the class `guiapp.pages.<key>.page.<Key>Page`, a `guiapp.window.page.Page`."""

    key: str
    summary: str

    @property
    def title(self) -> str:
        return self.key.capitalize()

    @property
    def module(self) -> str:
        return f"guiapp.pages.{self.key}.page"

    @property
    def target(self) -> str:
        return f"{self.module}:{self.title}Page"


@dataclass(frozen=True)
class Tool:
    """A dialog offered in the Simulate menu and on the Start page; `guiapp.pages.simulators.TOOLS` lists them.

    `target` is "module:Class". The module is imported in the worker, then `Class(shell)` is shown.
    """

    title: str
    description: str
    target: str


STEPS = {
    step.key: step
    for step in (
        Step("start", "Open runs, a project or an example"),
        Step("runs", "See how the file was read, and choose the columns and runs"),
        Step("inputs", "Say how each input is distributed"),
        Step("model", "Choose the model and its priors"),
        Step("fit", "Watch the chains converge"),
        Step("results", "Read the answers, set limits and try what-ifs"),
        Step("explore", "See how each input moves the output"),
        Step("checks", "Judge whether to trust the result"),
        Step("report", "Preview and export the report"),
    )
}
