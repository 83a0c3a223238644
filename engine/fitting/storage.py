"""Turns a fit into a record and plain arrays, for the project file, and back."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from engine.arrays import Arrays
from engine.fitting.chain import Chain, resumed
from engine.fitting.fit import Fit
from engine.models.model import Model
from engine.models.sampler import Clustering
from engine.models.validation import require
from engine.record import Record


class StoredFit(Record):
    order: tuple[int, ...]
    dominant: tuple[int, ...]
    rounds: int
    restarts: int
    trace_names: tuple[str, ...]
    checkpoint: tuple[dict[str, Any], ...] = ()  # each chain's random generator; its state is among the arrays


def store(fit: Fit) -> tuple[StoredFit, Arrays]:
    chains = fit.chains
    parts = {
        "posterior": [fit.posterior],
        "dictionary": [fit.dictionary],
        "draws": fit.draws,
        "measures": [step for chain in chains for step in chain.measure_draws],
        "clusterings": [clustering._asdict() for clustering in fit.clusterings],
        "checkpoint": [] if fit.is_brief else [chain.state for chain in chains],
    }
    arrays = {name: values for part, rows in parts.items() for name, values in pack(part, rows).items()}
    arrays["traces"] = np.array([[list(step.values()) for step in chain.traces] for chain in chains], float)
    streams = tuple(dict(chain.rng.bit_generator.state) for chain in chains)
    kept = {name: getattr(fit, name) for name in ("dominant", "rounds", "restarts")}
    return StoredFit(
        order=fit.order.tolist(), checkpoint=streams, trace_names=tuple(chains[0].traces[0]), **kept
    ), arrays


def restore(model: Model, record: StoredFit, arrays: Arrays) -> Fit:
    """Raise ValueError or LookupError if the arrays do not fit together. `validation` judges their values."""
    traces, draws, measured = arrays["traces"], unpack("draws", arrays), unpack("measures", arrays)
    require(traces.dtype == float and traces.ndim == 3 and 0 < len(traces) <= len(draws), "traces")
    require(traces.size or len(traces) * traces.shape[1] == len(measured), "traces")
    chains = []
    for number, own in enumerate(traces):
        steps = [dict(zip(record.trace_names, step, strict=True)) for step in own.tolist()]
        parts = (rows[number * (size := len(rows) // len(traces)) : (number + 1) * size] for rows in (draws, measured))
        chains.append(Chain(np.random.default_rng(number), {}, steps, *parts))
    states = unpack("checkpoint", arrays) or [{} for _ in chains]
    for chain, stream, state in zip(chains, record.checkpoint, states, strict=False):
        chain.rng, chain.state = resumed(stream), state
    dictionary, clusterings = unpack("dictionary", arrays), unpack("clusterings", arrays)
    return Fit(
        model,
        chains,
        np.array(record.order),
        dictionary[0] if dictionary else {},
        record.rounds,
        unpack("posterior", arrays)[0],
        record.dominant,
        record.restarts,
        tuple(Clustering(**each) for each in clusterings),
    )


def pack(part: str, rows: Sequence[Arrays]) -> Arrays:
    """Join arrays whose shapes differ from row to row, as one flat array per key and a table of the shapes.

    A key that only some rows have also gets a mask of those.
    """
    packed = {}
    for key in dict.fromkeys(key for row in rows for key in row):
        own = [row[key] for row in rows if key in row]
        packed[f"{part}/values/{key}"] = np.concatenate([np.ravel(values) for values in own])
        packed[f"{part}/shapes/{key}"] = np.array([np.shape(values) for values in own], int)
        if len(own) < len(rows):
            packed[f"{part}/rows/{key}"] = np.array([key in row for row in rows])
    return packed


def unpack(part: str, arrays: Arrays) -> list[Arrays]:
    columns = {}
    for name, values in arrays.items():
        if name.startswith(prefix := f"{part}/values/"):
            key = name.removeprefix(prefix)
            shapes = arrays[f"{part}/shapes/{key}"]
            require(shapes.dtype == int and len(shapes) <= values.nbytes + shapes.nbytes, "shapes")
            sizes = shapes.prod(axis=1).tolist()
            require((shapes >= 0).all() and values.shape == (sum(sizes),), "shapes")
            ends = pairwise(accumulate(sizes, initial=0))
            present = arrays.get(f"{part}/rows/{key}", np.ones(len(shapes), bool))
            require(present.dtype == bool and present.ndim == 1 and present.sum() == len(shapes), "rows")
            own = (values[a:b].reshape(s) for (a, b), s in zip(ends, shapes, strict=True))
            columns[key] = [next(own) if has else None for has in present]
    rows = (zip(columns, row, strict=True) for row in zip(*columns.values(), strict=True))
    return [{key: values for key, values in row if values is not None} for row in rows]
