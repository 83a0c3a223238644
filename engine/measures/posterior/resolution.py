"""How many points and cells each integral gets: few for every draw, and many for a few."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from engine.arrays import Arrays
from engine.measures.catalogue import MEASURES
from engine.measures.posterior.first_order import FirstOrder, Resolution
from engine.measures.posterior.nodes import Draw
from engine.measures.posterior.total import Nesting

DOMINANT = 1.1  # nats: such an input leaves so little spread that it needs more nodes and cells
QUIET = 0.03  # below this share of noise, the background must do the smoothing that noise would
LATENT_NOISE = "latent_noise"

_FAINT, _WEAK = 0.003, 0.03  # nats by the coarse rule: such inputs need fewer points for the same absolute error
_MORE_NODES, _MOST_POINTS, _MISSED_SHARE = (128, 256, 1024), 2**20, 0.005


class Sizes(NamedTuple):
    first_order: list[tuple[list[int], Resolution]]  # for the relevant inputs, by their places
    totals: Nesting
    overall: Nesting
    sets: Nesting


def is_quiet(coarse: Arrays) -> bool:
    return bool(min(coarse["noise_share"], coarse[LATENT_NOISE]) < QUIET)


def coarse_sizes(draw: Draw, dominant: Collection[int], rarity: float) -> Sizes:
    sharp, more = [place for place, j in enumerate(draw.relevant) if j in dominant], _detail(rarity)
    usual = [place for place in range(len(draw.relevant)) if place not in sharp]
    blur = 2.0 if len(draw.relevant) > 2 else 0.5  # a lattice spreads one other input evenly, but not several
    first_order = (usual, Resolution(16 * min(more, 2), 128 * min(more, 8), 63, blur)), (sharp, Resolution(64, 64, 255))
    return Sizes(
        [each for each in first_order if each[0]], Nesting(32, 32, 127), Nesting(64 * more, 8, 63), Nesting(128, 32, 63)
    )


def fine_sizes(
    draw: Draw, dominant: Collection[int], rarity: float, coarse: Arrays, thrift: int, limits: tuple[float, float]
) -> Sizes:
    """Choose the sizes of a fine integration, given the draw's coarse measures."""
    more = _detail(rarity)
    sizes = (_fine(draw, j, j in dominant, more, coarse) for j in draw.relevant)
    thinned = (each._replace(background=max(each.background // thrift, 4)) for each in sizes)
    effects = coarse["first_order"][draw.relevant]
    first_order = [
        ([place], _enough_nodes(draw, place, each, effects[place], limits)) for place, each in enumerate(thinned)
    ]
    overall = Nesting(256 * min(more, 4) // thrift, 32 * min(more, 4), 127)
    return Sizes(first_order, Nesting(128, 128, 255), overall, Nesting(512, 256, 255))


def _detail(rarity: float) -> int:
    """The factor by which an event in this share of the runs needs more points to be seen at all: a power of two."""
    return 2 ** int(np.clip(np.log2(0.1 / rarity), 0, 5))


def _fine(draw: Draw, j: int, dominant: bool, more: int, coarse: Arrays) -> Resolution:
    if len(draw.relevant) == 1:
        return Resolution(256, 4, 767)
    if dominant:
        return Resolution(128, 2048, 511)
    is_faint, is_weak = coarse["mi"][j] * more**2 < _FAINT, coarse["mi"][j] * more**2 < _WEAK
    nodes = 8 if is_faint else 16 if is_weak else 32
    if not is_quiet(coarse):
        return Resolution(nodes, 1024 * min(more, 16), 127)
    # The more inputs share the effect, the thinner the background lies and the smoother the true density is.
    sharing = np.count_nonzero(coarse["first_order"] > 0.01)
    blur = float(np.clip(0.4 * (sharing - 1) * np.exp(-coarse["mi"][j]), 0.5, 1.5))
    return Resolution(nodes, 2048 if is_faint else 4096 if is_weak else 8192, 127, blur)


def _enough_nodes(draw: Draw, place: int, sizes: Resolution, effect: float, limits: tuple[float, float]) -> Resolution:
    """Add nodes if, against a small background, they show a peak, a step, a ripple or a tail that fewer miss."""
    if draw.inputs.marginals[place].discrete or any(place in block for block in draw.inputs.blocks):
        return sizes

    def explained(nodes: int) -> tuple[float, float]:
        first = FirstOrder(draw, [place], Resolution(nodes, 8, 63), limits)
        share = first.values(MEASURES["first_order"])[0]
        return share, share * first.variance

    def missed(nodes: int) -> float:
        """A long tail's share is near 1 with any nodes, but the variance that they find is not the same."""
        share, variance = explained(nodes)
        return max(abs(share - exact[0]), effect * abs(variance - exact[1]) / max(exact[1], 1e-300))

    exact, choices = explained(_MORE_NODES[-1]), [sizes.nodes, *(n for n in _MORE_NODES[:-1] if n > sizes.nodes)]
    nodes = next((n for n in choices if missed(n) < _MISSED_SHARE), _MORE_NODES[-1])
    return sizes._replace(nodes=nodes, background=min(sizes.background, _MOST_POINTS // nodes))
