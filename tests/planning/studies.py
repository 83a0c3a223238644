"""Small studies to plan for."""

import numpy as np

import engine
from engine.inputs.distribution import input_distribution
from engine.runs.selection import select
from engine.runs.table import Column, Table

QUICK = {"effort": 0.3, "most_rounds": 1, "chains": 2}


def respond(runs, rng):
    a, b = runs["a"], runs["b"]
    return 2 * a + 0.7 * np.sin(4 * b) + 0.3 * rng.normal(size=len(a))


def analysed(columns, rng, **settings):
    return engine.analyze(columns | {"y": respond(columns, rng)}, "y", **{"sampling": QUICK} | settings)


def with_outputs(batch, rng):
    y = respond({name: batch[name].values for name in "ab"}, rng)
    return Table((*batch.columns, Column("y", y, "output")))


def fingerprint(table, settings):
    """The input distribution and one posterior draw of it, as the points that they give."""
    inputs = input_distribution(select(table, settings.selection)[0], settings.distributions)
    u = np.random.default_rng(0).random((200, len(inputs.names)))
    return np.array([law.sample(u)[0] for law in (inputs, inputs.vary(np.random.default_rng(1)))])
