"""The declaration of a model: all that the engine, the window, the reports and the command line know of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Arrays
from engine.inputs.joint import InputDistribution
from engine.models.law import Law
from engine.models.previews import Figure, Showing
from engine.models.sampler import Sampler
from engine.record import Record
from engine.runs.sample import Sample

type Reader = Callable[[Arrays], Law]  # from a draw to its law
type Priors = Any  # a record of the model's own type

RIVAL_FACTOR = 4.0
DUNSON_PARK = "Dunson, D. B. and Park, J.-H. (2008). Kernel stick-breaking processes. Biometrika 95, 307–323."


class Elicitation(NamedTuple):
    """A way to set a topic's priors from a range between 0 and 1 that users can judge."""

    heading: str
    question: str
    quantity: str
    action: str
    implied: Callable[[Priors, Sample], tuple[float, float]]
    solve: Callable[[Priors, Sample, float, float], Priors]


class Topic(NamedTuple):
    """Priors that are edited and plotted as one. `fields` gives each one's slider its ends, or None for no slider."""

    title: str
    explanation: str
    fields: Mapping[str, tuple[float, float] | None]
    elicitation: Elicitation | None = None

    @property
    def key(self) -> str:
        return next(iter(self.fields))


@dataclass(frozen=True, eq=False)
class Model:
    """A model of the output given the inputs. Only the first six fields are needed.

    The functions may import their work when they are called, so that settings load without any compiled code.
    """

    name: str  # in settings, in results and after --model
    title: str
    summary: str  # a sentence or two, beside the choice
    method: str  # a paragraph, for reports and the help
    sampler: Callable[[Sample, Priors, InputDistribution], Sampler] | None  # None for the direct route
    reader: Callable[[Arrays], Reader] | None  # given a sampler's dictionary
    validate: Callable[[Arrays, Sequence[Arrays], int], None] | None = None  # a dictionary, its draws, the inputs
    markov: bool = False  # its sampler is a `MarkovSampler`
    clusters: tuple[str, ...] = ()  # the ways in which its `Clustering` can be shown
    references: tuple[str, ...] = ()
    priors: type[Record] = Record
    presets: Mapping[str, Record] = field(default_factory=dict)
    topics: tuple[Topic, ...] = ()  # by default, one for each prior
    preview: Callable[[Showing], Figure] | None = None
    automatic: Callable[[Priors, Sample], Mapping[str, float]] | None = None  # the values of priors that are left empty
    hidden: Callable[[Priors], Sequence[str]] | None = None  # the priors that the others make idle
    rivals: Callable[[Priors, Sample], Mapping[str, Priors]] | None = None  # by name, to test the result against
    prior_laws: Callable[[Sample, Priors], Callable[[np.random.Generator], Law]] | None = None
    members: tuple[Model, ...] = ()  # that it combines; its priors are then theirs, by name

    @property
    def parts(self) -> tuple[Model, ...]:
        """The models whose priors and methods apply when this one is chosen."""
        return self, *self.members

    @property
    def prior_topics(self) -> tuple[Topic, ...]:
        fields = self.priors.model_fields
        return self.topics or tuple(Topic(each.title or name, "", {name: None}) for name, each in fields.items())


def weaker_and_stronger(priors: Record, parts: Mapping[tuple[str, str], Sequence[str]]) -> dict[str, Record]:
    """Make rivals in which each part's fields are divided, and multiplied, by `RIVAL_FACTOR`, within their limits."""

    def scaled(name: str, factor: float) -> float:
        limits = type(priors).model_fields[name].metadata
        return min([getattr(priors, name) * factor, *(limit.le for limit in limits if hasattr(limit, "le"))])

    return {
        title: priors.changed({name: scaled(name, factor) for name in names})
        for titles, names in parts.items()
        for title, factor in zip(titles, (1 / RIVAL_FACTOR, RIVAL_FACTOR), strict=True)
    }
