"""One output's model, with the input distribution that its measures refer to."""

from dataclasses import dataclass
from functools import cached_property

from engine.designs.idle import idle_inputs
from engine.inputs.distribution import InputDistribution, input_distribution
from engine.measures.grounds import Grounds
from engine.models.frame import Frame
from engine.models.model import Model
from engine.runs.sample import Sample
from engine.study import Settings


@dataclass(frozen=True, eq=False)
class Problem:
    sample: Sample
    settings: Settings
    stored_frame: Frame | None = None  # of an earlier fit

    @cached_property
    def inputs(self) -> InputDistribution:
        return input_distribution(self.sample, self.settings.distributions)

    @cached_property
    def grounds(self) -> Grounds:
        return Grounds(self.sample.representative, self.settings.request.threshold)

    @cached_property
    def frame(self) -> Frame:
        if self.stored_frame:
            return self.stored_frame
        logarithmic = [law.logarithmic for law in self.inputs.marginals]
        return Frame(logarithmic=logarithmic, idle=tuple(idle_inputs(self.sample.design, self.sample.y)))

    @cached_property
    def model(self) -> Model:
        if self.settings.model == "thesis":
            from engine.models.thesis.model import ThesisModel

            return ThesisModel(self.sample, self.settings.thesis)
        from engine.models.adaptive.model import AdaptiveModel

        return AdaptiveModel(self.sample, self.settings.adaptive, self.frame)

    @property
    def thinning(self) -> int:
        """Sweeps between draws in the first round. Small studies can afford more, and their posteriors need it."""
        usual = min(max(12_000 / len(self.sample.y), 4), 40) / (2 if self.settings.model == "thesis" else 1)
        return max(1, round(usual * self.settings.sampling.effort))
