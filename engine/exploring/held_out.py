"""Cross-validation: every prediction comes from a fit that saw no run of its block of the design."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.designs.labels import group_count
from engine.errors import InputError
from engine.exploring.refitting import constant_columns, shortened, subset
from engine.fitting import checks
from engine.fitting.problem import Problem
from engine.fitting.rounds import Rounds
from engine.jobs import Job, as_part, single_threaded_algebra
from engine.questions.fitted import Fitted
from engine.rechecks import HeldOut
from engine.runs.sample import Sample
from engine.study import Settings

FOLDS = 5
_FEWEST_POINTS = 20


def folds(sample: Sample, seed: int) -> Iterator[tuple[Array, Array]]:
    """The rows to fit and the rows to predict."""
    from sklearn.model_selection import GroupKFold

    return GroupKFold(FOLDS, shuffle=True, random_state=seed % 2**32).split(sample.y, groups=sample.design.blocks)


def cross_validating(sample: Sample, settings: Settings) -> Job[HeldOut]:
    """Check a model's predictions by five-fold cross-validation, holding out whole blocks of the design.

    Parameters
    ----------
    sample
        The runs of one output, as from `select`.
    settings
        The model, its priors and the seed. Each fold is fitted with two chains, for one round.

    Returns
    -------
    Job[HeldOut]
        A job that ends in the `checks`, and `gain_error`, the standard error of their log score's gain.

    Raises
    ------
    InputError
        On the direct route, with under 20 distinct points or 5 blocks, or if a column is constant without some fold.
    """
    if settings.is_direct:
        raise InputError("The direct route makes no predictions to check. Choose a model.")
    if (points := len(np.unique(sample.points))) < _FEWEST_POINTS:
        raise InputError(f"Cross-validation needs {_FEWEST_POINTS} distinct input points; there are {points}.")
    if (blocks := group_count(sample.design.blocks)) < FOLDS:
        raise InputError(f"Cross-validation needs {FOLDS} independent blocks of runs; there are {blocks}.")
    rng = np.random.default_rng(settings.seed)
    scored, parts, rows = checks.some_runs(sample, rng), [], []
    with single_threaded_algebra():
        for number, (kept, held) in enumerate(folds(sample, settings.seed)):
            rounds = Rounds(Problem(_varied(subset(sample, kept)), shortened(settings, 1)))
            yield from as_part(rounds.run(), number, FOLDS)
            rows.append(np.intersect1d(held, scored))
            parts.append(checks.predict(Fitted(rounds.problem, rounds.fit).laws, sample, rows[-1], False, means=True))
    predictions = checks.Predictions(*np.hstack(parts))
    gains = np.log(predictions.inside / predictions.shares)
    error = checks.error_by_block(gains, sample.design.blocks[np.concatenate(rows)])
    return HeldOut(checks.summarise(predictions, sample, np.concatenate(rows), (), rng), error)


def _varied(sample: Sample) -> Sample:
    if constant := constant_columns(sample):
        raise InputError(f"{constant[0]} varies in too few runs to cross-validate: without one fold it is constant.")
    return sample
