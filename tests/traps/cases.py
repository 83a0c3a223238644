"""Studies that mislead: by their design, by dependent inputs, by hidden structure or by rare events."""

import numpy as np
from scipy.special import ndtr, ndtri

from tests.designs import layouts
from tests.traps.trap import Trap

TRAPS = {}


def trap(function):
    TRAPS[function.__name__] = function
    return function


def noise(rng, x, size):
    return size * rng.standard_normal(len(x))


def linear(rng, x, size=0.2):
    """On uniform inputs, the first two explain 62% and 25% of the variance."""
    return 1.5 * x[:, 0] - 0.95 * x[:, 1] + noise(rng, x, size)


LINEAR = {0: 0.619, 1: 0.248, 2: 0.0}


def rough(x):
    """Free of noise, and with more detail than a few hundred runs resolve."""
    return 2 * x[:, 0] + x[:, 1] + 0.3 * np.sin(23 * x[:, 0] * x[:, 1] + 40 * x[:, 1] ** 2)


def unused(x, first=2):
    return tuple(range(first, x.shape[1]))


# Designs whose runs share values


@trap
def saltelli_matrix_below_matrix(rng):
    x = layouts.saltelli(rng, 100, 6, stacked=True)
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order=LINEAR, kind="saltelli")


@trap
def saltelli_shuffled_rounded_and_failing(rng):
    x = rng.permutation(layouts.failing(rng, layouts.saltelli(rng, 80, 7, second_order=True))).round(2)
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order=LINEAR, kind="saltelli")


@trap
def saltelli_of_a_rough_simulator(rng):
    x = layouts.saltelli(rng, 48, 10)
    return Trap(x, rough(x), (0, 1), inert=unused(x), first_order={2: 0.0})


@trap
def saltelli_with_one_seed_to_a_block(rng):
    x = layouts.saltelli(rng, 64, 8)
    y = linear(rng, x, 0) + np.repeat(0.4 * rng.standard_normal(64), 10)
    return Trap(x, y, (0,), (1,), unused(x), first_order={2: 0.0})


@trap
def saltelli_in_groups(rng):
    groups = layouts.saltelli(rng, 96, 3)
    x = np.column_stack([groups, (groups * 1e4) % 1])
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order=LINEAR)


@trap
def saltelli_of_whole_numbers(rng):
    x = np.floor(6 * layouts.saltelli(rng, 64, 7)) + 1
    return Trap(x, linear(rng, x / 6), (0, 1), inert=unused(x), first_order={2: 0.0}, kind="saltelli")


@trap
def morris_shuffled(rng):
    x = rng.permutation(layouts.failing(rng, layouts.morris(rng, 20, 12, levels=6), 0.03))
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order={2: 0.0}, kind="morris")


@trap
def morris_radial(rng):
    x = layouts.radial(rng, 30, 9)
    return Trap(x, rough(x), (0, 1), inert=unused(x), first_order={2: 0.0}, kind="morris")


@trap
def scenarios_by_designs(rng):
    x = layouts.crossed(rng.random((30, 4)), rng.random((25, 3)))[:, [0, 4, 1, 2, 3, 5, 6]]
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order={2: 0.0, 5: 0.0}, kind="crossed")


@trap
def double_loop(rng):
    x = layouts.nested(rng, rng.random((40, 5)), 25, 2)[:, [0, 5, 1, 2, 3, 4, 6]]
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order={2: 0.0}, kind="nested")


@trap
def double_loop_with_a_hidden_field(rng):
    """Each outer draw also has a random field that no column shows."""
    x = layouts.nested(rng, rng.random((40, 5)), 25, 2)[:, [0, 5, 1, 2, 3, 4, 6]]
    y = linear(rng, x, 0.1) + np.repeat(0.25 * rng.standard_normal(40), 25)
    return Trap(x, y, (0, 1), inert=unused(x), first_order={2: 0.0})


@trap
def chain_of_a_sampler(rng):
    x = layouts.metropolis(rng, 2500, 6, 0.1)
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order={2: 0.0}, kind="sampler")


@trap
def walkers_in_turn(rng):
    x = layouts.metropolis(rng, 120, 5, 0.08, chains=16)
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order={2: 0.0})


@trap
def differential_evolution(rng):
    def cost(x):
        return 4 * (x[:, 0] - 0.3) ** 2 + (x[:, 1] - 0.7) ** 2

    x = layouts.evolution(rng, 15, 5, cost, size=30)
    return Trap(x, cost(x) + noise(rng, x, 0.01), (0, 1), inert=unused(x), kind="optimiser")


@trap
def fourier_search_curves(rng):
    """The extended FAST design: along each curve, one input swings quickly and the others slowly."""
    s = np.linspace(0, 2 * np.pi, 129, endpoint=False)[:, None]
    curves = [np.where(np.arange(6) == j, 16, 1 + np.arange(6) % 2) * s + rng.uniform(0, 7, 6) for j in range(6)]
    x = 0.5 + np.arcsin(np.sin(np.vstack(curves))) / np.pi
    return Trap(x, linear(rng, x), (0, 1), inert=unused(x), first_order={2: 0.0})


@trap
def sweeps_without_replicates(rng):
    x = layouts.one_at_a_time(25, 4)
    y = x[:, 0] + 8 * (x[:, 1] - 0.5) * (x[:, 2] - 0.5) + noise(rng, x, 0.03)
    return Trap(x, y, (0,), (1, 2), (3,), kind="one_at_a_time")


@trap
def categories_of_unequal_chance(rng):
    """Equal rows are chance here, and their numbers are the inputs' distribution."""
    x = 1.0 * (rng.random((1500, 3)) < [0.1, 0.5, 0.3])
    return Trap(x, x[:, 0] + x[:, 1] + noise(rng, x, 0.3), (0, 1), inert=(2,), first_order={0: 0.209, 1: 0.581})


# Inputs that really depend on each other


@trap
def triangle(rng):
    """The second input shares only what it tells of the first: a correlation of −1/2."""
    x = np.column_stack([40 * rng.dirichlet([1, 1, 1], 500)[:, :2], rng.random(500)])
    return Trap(x, x[:, 0] + noise(rng, x, 1e-3), (0, 1), inert=(2,), first_order={1: 0.25}, mi={1: 1 - np.log(2)})


@trap
def ordered_pair(rng):
    x = np.column_stack([np.sort(rng.random((1000, 2)), axis=1), rng.random(1000)])
    y = x[:, 0] + noise(rng, x, 1e-3)
    return Trap(x, y, (0, 1), inert=(2,), first_order={1: 0.25}, mi={1: 1 - np.log(2)})


@trap
def twelve_shares(rng):
    x = rng.dirichlet([2] * 12, 400)
    return Trap(x, x[:, 0] + x[:, 1], (0, 1), first_order={0: 5 / 11, 2: 1 / 55}, mi={2: 0.009})


@trap
def shares_beside_a_weak_input(rng):
    """The shares are no Dirichlet's. Their few hundred points must not lend the last input any information."""
    shares = rng.random((400, 4))
    x = np.column_stack([shares / shares.sum(axis=1, keepdims=True), rng.random(400)])
    return Trap(x, x[:, 0] + 0.05 * x[:, 4], (0,), (4,), mi={4: 0.01})


@trap
def heavy_joint_tails(rng):
    """A bivariate t law on three degrees of freedom: uncorrelated, with a mutual information of 0.042."""
    x = rng.standard_normal((1200, 3))
    x[:, :2] /= np.sqrt(rng.chisquare(3, (1200, 1)) / 3)
    return Trap(x, np.arcsinh(x[:, 0]) + noise(rng, x, 0.01), (0,), inert=(2,), mi={1: 0.042})


@trap
def chequerboard(rng):
    x = rng.random((2400, 3))
    x = x[(np.floor(4 * x[:, 0]) + np.floor(4 * x[:, 1])) % 2 == 0]
    return Trap(x, x[:, 0] + noise(rng, x, 1e-3), (0, 1), inert=(2,), first_order={1: 3 / 16})


@trap
def twins_that_act_only_in_company(rng):
    a, b, c = rng.uniform(-1, 1, (3, 600))
    x = np.column_stack([a, 2.54 * a, b, c])
    return Trap(x, np.sign(a * b) + noise(rng, x, 0.3), (2,), (0, 1), (3,))


# Structure that a sum of low-order terms takes for noise


@trap
def parity_of_five(rng):
    x = np.column_stack([rng.random(1500), rng.choice([-1, 1], (1500, 5)), rng.random(1500)])
    return Trap(x, x[:, 0] + x[:, 1:6].prod(axis=1) + noise(rng, x, 0.2), (0,), (1, 2, 3, 4, 5), (6,))


@trap
def fine_chequers(rng):
    x = rng.random((2000, 5))
    y = x[:, 0] + np.sign(np.sin(40 * x[:, 1]) * np.sin(40 * x[:, 2])) + noise(rng, x, 0.2)
    return Trap(x, y, (0,), (1, 2), (3, 4))


@trap
def resonance(rng):
    """A top hat of height 4 over 1.5% of one input's range."""
    x = rng.random((1500, 4))
    return Trap(x, x[:, 0] + 4 * (abs(x[:, 1] - 0.62) < 0.0075) + noise(rng, x, 0.1), (0, 1), inert=(2, 3))


@trap
def spread_set_by_three(rng):
    x = rng.uniform(-1, 1, (2000, 5))
    return Trap(x, x[:, 0] + np.exp(np.sign(x[:, 1:4].prod(axis=1))) * noise(rng, x, 0.5), (0,), (1, 2, 3), (4,))


@trap
def hidden_in_a_saltelli_design(rng):
    x = layouts.saltelli(rng, 64, 14)
    y = x[:, 0] + np.cos(2 * np.pi * x[:, 1:7].sum(axis=1))
    return Trap(x, y, (), (0, 1, 2, 3, 4, 5, 6), unused(x, 7))


# Rare events


@trap
def rare_corner(rng):
    x = rng.random((6000, 4))
    return Trap(x, 1.0 * (x[:, :3] > 0.8).all(axis=1), (0, 1, 2), inert=(3,))


@trap
def rare_band(rng):
    x = rng.random((6000, 3))
    return Trap(x, 1.0 * (abs(x[:, 0] - 0.37) < 0.003), (), (0,), (1, 2))


@trap
def rare_by_either_of_two_causes(rng):
    x = rng.standard_normal((5000, 4))
    chance = ndtr(4 * (np.maximum(x[:, 0], -x[:, 1]) + ndtri(0.003)))
    return Trap(x, 1.0 * (rng.random(5000) < chance), (0, 1), inert=(2, 3))


@trap
def rare_damage(rng):
    x = rng.standard_normal((4000, 4))
    return Trap(x, np.maximum(x[:, :3].sum(axis=1) - 4, 0), (0, 1, 2), inert=(3,))
