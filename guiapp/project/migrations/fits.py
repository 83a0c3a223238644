"""Gives dictionaries to the draws of formats 1 and 2, which referred to what a sampler built from the runs.

Their chains' states give the clusters, and are then dropped.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from scipy.special import ndtri

from engine.arrays import Array, Arrays
from engine.fitting.storage import pack, unpack
from engine.models.adaptive.describing import clustering, describe
from engine.models.expansion.runs import Expansion
from engine.models.expansion.support import Support
from engine.models.expansion.warps import Candidates, Family
from engine.models.sampler import Clustering
from engine.models.thesis.encoding import Encoding
from engine.runs import storage as tables
from engine.runs.sample import Sample
from engine.runs.selection import select
from engine.study import Settings


def describe_draws(document: dict[str, Any], folders: dict[str, Arrays]) -> None:
    table = cache(lambda n: tables.restore(tables.StoredTable(**document["tables"][n]), folders[f"table{n}"]))
    for number, entry in enumerate(document["entries"]):
        settings, outputs = Settings(**entry["settings"]), {each["name"]: each for each in entry["result"]["outputs"]}
        samples = {s.output.name: s for s in select(table(entry["table"]), settings.selection)} if entry["fits"] else {}
        for place, (name, fit) in enumerate(entry["fits"].items()):
            old = folders[f"fit{number}-{place}"]
            draws, states, measures = (unpack(part, old) for part in ("draws", "states", "figures"))
            frame = fit.pop("frame", None) or _first_frame(outputs[name])
            if settings.model == "thesis":
                encoding = Encoding.of(samples[name], settings.priors.standardise)
                dictionary, clusterings = encoding.dictionary, [encoding.clustering(state) for state in states]
            else:
                dictionary, clusterings = _adaptive(samples[name], settings.priors.warp, frame, draws, states)
            measures = [{"overall_mi" if key == "effect" else key: v for key, v in each.items()} for each in measures]
            new = {key: values for key, values in old.items() if key.startswith(("traces", "posterior/"))}
            new = {re.sub("/effect$", "/overall_mi", key): values for key, values in new.items()}
            new |= pack("draws", draws) | pack("measures", measures) | pack("dictionary", [dictionary])
            folders[f"fit{number}-{place}"] = new | pack("clusterings", [each._asdict() for each in clusterings])
            fit.setdefault("restarts", 0)
            del fit["streams"]


def _first_frame(output: dict[str, Any]) -> dict[str, Any]:
    """Work out what format 2 stored, from the laws that a result of format 1 names."""
    laws = [each["distribution"] for each in output["inputs"]]
    logarithmic = [law.startswith(("log-uniform (", "log-normal (")) or "on a log scale)" in law for law in laws]
    return {"logarithmic": logarithmic, "idle": [], "long_tails": False}


def _adaptive(
    sample: Sample, warped: bool, frame: dict[str, Any], draws: list[Arrays], states: list[Arrays]
) -> tuple[Arrays, list[Clustering]]:
    for draw in draws:
        draw["warp"] = np.array(draw.pop("scalars")["warp"][0])
        draw.setdefault("offset_scales", np.zeros(0))
    expansion = Expansion(sample, frame["logarithmic"], frame["idle"])
    families = (Family("", 1.0, *warps) for warps in _warps(expansion.support, warped))
    dictionary = describe(expansion, Candidates(expansion.support, families), draws)
    if not frame["long_tails"]:
        dictionary["bends"] = np.maximum(dictionary["bends"], 1e-3)
    return dictionary, [clustering(expansion, state["assignments"]) for state in states]


def _warps(support: Support, warped: bool) -> Iterator[tuple[Array, Array]]:
    """List the values and slopes of the warps, in the order in which these formats numbered them."""
    y, ones = support.knots[None], np.ones((1, len(support.knots)))
    low, high, middle = y[0, 0], y[0, -1], np.interp(0.5, support.shares, y[0])
    yield y - middle, ones
    if y.size < 3 or not warped:
        return
    if support.levels is not None:
        yield ndtri(support.shares)[None], ones
    least, most = sorted([abs(low), abs(high)])
    if low * np.sign(high) >= 0 and most > 1.2 * least:
        sign, size, powers = np.sign(low + high), abs(y) / most, np.arange(-19.5, 40)[:, None] / 20
        yield sign * np.log(size), 1 / (size * most)
        yield sign * size**powers / powers, size ** (powers - 1) / most
    above = y - low + np.geomspace((np.quantile(y, 0.05) - low) / 4, 3 * (high - low), 48)[:, None]
    under = high - y + np.geomspace((high - np.quantile(y, 0.95)) / 4, 3 * (high - low), 48)[:, None]
    yield np.log(above), 1 / above
    yield -np.log(under), 1 / under
    yield np.log(above / under), 1 / above + 1 / under
    bends = np.geomspace(np.ptp(np.quantile(y, [0.4, 0.6])) / 4, high - low, 48)[:, None]
    yield np.arcsinh((y - middle) / bends), 1 / np.hypot(y - middle, bends)
    if low < 0 < high:
        bends = np.geomspace(abs(y[y != 0]).min(), np.median(abs(y[y != 0])), 24)[:, None]
        yield np.arcsinh(y / bends), 1 / np.hypot(y, bends)
