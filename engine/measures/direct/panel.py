"""The runs arranged as independent units, so that resampling and permuting keep related runs together."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.designs.labels import group_count, labelled
from engine.errors import InputError
from engine.runs.sample import Sample

FEWEST_UNITS = 12


@dataclass(frozen=True, eq=False)
class Panel:
    """Runs arranged as independent units, in layers.

    `runs` has one column per unit, in random order, and one row per layer. A layer holds one run of every unit. Within
    a layer the runs are independent, and any leading units are a random subsample.
    """

    sample: Sample
    runs: Array

    @property
    def units(self) -> int:
        return self.runs.shape[1]

    @property
    def y(self) -> Array:
        """The output, of shape (layers, units)."""
        return self.sample.y[self.runs]

    @property
    def classes_out(self) -> bool:
        """Whether the output's values have no order. Two classes always have one."""
        return self.sample.output.kind == "category" and len(self.sample.output.levels) > 2

    def x(self, index: int) -> Array:
        """One input, of shape (layers, units), or (1, units) if each unit has one value of it."""
        values = self.sample.inputs[index].values[self.runs]
        return values[:1] if (values == values[0]).all() else values

    def is_category(self, index: int) -> bool:
        return self.sample.inputs[index].kind == "category"

    @property
    def runs_used(self) -> int:
        return int(np.count_nonzero(np.bincount(self.runs.ravel())))

    def at_most(self, runs: int, layers: int = 10) -> Panel:
        """A subsample that gives up layers before it gives up units."""
        return Panel(self.sample, self.runs[: max(1, min(layers, runs // self.units)), :runs])


def in_layers(units: Array, rng: np.random.Generator) -> Array:
    """Rows as (layers, units), given each row's unit. Small units repeat their rows, so every unit weighs the same."""
    shuffled = rng.permutation(len(units))
    counts = np.bincount(units)
    counts = counts[counts > 0]
    if counts.max(initial=1) == 1:
        return shuffled[None]
    by_unit = shuffled[np.argsort(units[shuffled], kind="stable")]
    layers = np.arange(min(int(counts.max()), 2 * len(shuffled) // len(counts)))[:, None]
    return by_unit[np.cumsum(counts) - counts + layers % counts][:, rng.permutation(len(counts))]


def arrange(sample: Sample, rng: np.random.Generator) -> Panel:
    """Arrange the runs with a design point to a unit and replicates as layers.

    If no point was chosen, each run is a unit.
    """
    return Panel(sample, in_layers(sample.design.units, rng))


def arrange_each(sample: Sample, rng: np.random.Generator, points: Panel | None = None) -> list[Panel]:
    """For each input, a panel whose units are its independent draws. Inputs that are drawn alike share one."""
    design, points = sample.design, points or arrange(sample, rng)
    if design.kind == "one_at_a_time":
        return _sweeps(sample, rng)
    return [
        Panel(sample, in_layers(design.shared[j], rng)) if j in design.shared else points
        for j in range(len(sample.inputs))
    ]


def by_block(points: Panel, rng: np.random.Generator) -> Panel:
    """Rearrange the runs with a block to a unit, if the design's points share values and there are blocks enough."""
    design = points.sample.design
    enough = design.shared and group_count(design.blocks) >= FEWEST_UNITS
    return Panel(points.sample, in_layers(design.blocks, rng)) if enough else points


def evenly_spread(sample: Sample) -> Sample:
    """The runs from which the measures can be read without a model: of an optimiser's, only the first."""
    if sample.design.kind != "optimiser":
        return sample
    return sample.keeping(sample.design.opening, "run after the optimiser had narrowed in, so of use to a model only")


def _sweeps(sample: Sample, rng: np.random.Generator) -> list[Panel]:
    """Each input's own sweep. The other inputs' effects are added at random, as if there were no interactions."""
    moved = sample.x != sample.design.points.base
    sweeps, effects = [], []
    for j, values in enumerate(sample.x.T):
        own, base = np.flatnonzero(moved[:, j] & (moved.sum(axis=1) == 1)), np.flatnonzero(~moved.any(axis=1))
        per_level = len(own) // group_count(labelled(values[own])) if len(own) else 0
        sweeps.append(rows := rng.permutation(np.append(own, rng.permutation(base)[:per_level])))
        levels = labelled(values[rows])
        effects.append((np.bincount(levels, sample.y[rows]) / np.bincount(levels))[levels] - sample.y.mean())
    if sample.output.kind != "continuous":  # such outputs do not add up
        return [Panel(sample, rows[None]) for rows in sweeps]
    panels = []
    for j, rows in enumerate(sweeps):
        y = sample.y.copy()
        y[rows] += sum(rng.choice(others, len(rows)) for k, others in enumerate(effects) if k != j and len(others))
        panels.append(Panel(sample.with_output(replace(sample.output, values=y)), rows[None]))
    return panels


def require_units(panels: list[Panel]) -> None:
    """Refuse runs in which no input has enough independent draws."""
    if (best := max(panels, key=lambda panel: panel.units)).units < FEWEST_UNITS:
        what = "runs" if best.units == len(best.sample.y) else "independent values of an input"
        raise InputError(
            f"{best.sample.output.name} has {best.units} usable {what}. "
            f"Direct estimates need at least {FEWEST_UNITS}, and 100 or more to say much."
        )
