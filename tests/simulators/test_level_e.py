import numpy as np
import pytest
from scipy import sparse
from scipy.integrate import simpson
from scipy.linalg import expm
from scipy.sparse.linalg import splu
from scipy.stats import spearmanr

from engine.jobs import finish
from engine.simulators import level_e

NAMES = "T k_I k_C v1 l1 R_I1 R_C1 v2 l2 R_I2 R_C2 W".split()  # noqa: SIM905
SITES = [
    dict(zip(NAMES, (400, 2e-3, 5e-6, 0.03, 150, 3, 6, 0.05, 80, 2, 12, 1e6), strict=True)),
    dict(zip(NAMES, (900, 1e-3, 1e-6, 0.1, 480, 4, 4, 0.08, 190, 5, 3, 2e5), strict=True)),
]


def as_runs(site):
    return {name: np.array([value], float) for name, value in site.items()}


def by_finite_differences(site, letter, end, steps=1500):
    """The weighted outflow at even times after T: central differences in space and Crank-Nicolson in time."""
    inventory, decay, multiple, dose_factor = np.array(level_e.CHAINS[letter]).T
    step, leach = end / steps, site[f"k_{letter}"]
    decays = np.diag(-decay) + np.diag(decay[:-1], -1)
    advance = expm((decays - leach * np.eye(len(decay))) * step)
    left = [expm(decays * site["T"]) @ inventory]
    for _ in range(steps):
        left.append(advance @ left[-1])
    inflow = np.linalg.solve(leach * np.eye(len(decay)) - decays, -np.diff(left, axis=0).T).T * leach / step

    for layer, dispersion in ((1, 10), (2, 5)):
        speed, cells = site[f"v{layer}"], 400
        dx, retardation = site[f"l{layer}"] / cells, site[f"R_{letter}{layer}"] * multiple
        size = cells + int(15 * dispersion / dx)  # far enough that the open end is not felt
        spread, carry = dispersion * speed / dx**2, speed / (2 * dx)
        transport = sparse.diags([spread + carry, -2 * spread, spread - carry], [-1, 0, 1], (size, size))
        reaction = decays * retardation / retardation[:, None]
        rate = sparse.kron(np.diag(1 / retardation), transport) + sparse.kron(reaction, sparse.eye(size))
        solver = splu((sparse.eye(rate.shape[0]) - step / 2 * rate).tocsc())
        flux, outflow = np.zeros(rate.shape[0]), []
        for entering in inflow:
            source = flux.copy()
            source[::size] += step / 2 * (spread + carry) / retardation * entering
            middle = solver.solve(source)
            flux = 2 * middle - flux
            outflow.append(middle[cells - 1 :: size])
        inflow = np.array(outflow)
    return site["T"] + step * (np.arange(steps) + 0.5), inflow @ dose_factor


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize(("letter", "end"), [("I", 6e4), ("C", 9e6)])
def test_the_flux_agrees_with_finite_differences(site, letter, end):
    times, expected = (series[20::40] for series in by_finite_differences(site, letter, end))
    found = level_e.outflow(as_runs(site), letter, level_e.CHAINS[letter], times)[0]
    np.testing.assert_allclose(found, expected, rtol=2e-3, atol=1e-3 * expected.max())


def test_the_dose_is_the_diluted_flux():
    site = SITES[0]
    for letter, end in (("I", 4e4), ("C", 2e6)):  # each chain is alone at these times
        times, flux = (series[750:751] for series in by_finite_differences(site, letter, end))
        np.testing.assert_allclose(level_e.dose(as_runs(site), times)[0], 0.73 / site["W"] * flux, rtol=5e-3)


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("letter", ["I", "C"])
def test_without_decay_the_whole_inventory_arrives(site, letter):
    times = np.geomspace(site["T"] + 1, 1e9, 600)
    for nuclide in level_e.CHAINS[letter]:
        flux = level_e.outflow(as_runs(site), letter, [nuclide._replace(decay=0, dose_factor=1)], times)[0]
        assert simpson(flux * times, x=np.log(times)) == pytest.approx(nuclide.inventory, rel=1e-4)


def test_a_chain_that_ends_in_a_stable_nuclide_loses_nothing():
    chain = [nuclide._replace(dose_factor=1) for nuclide in level_e.CHAINS["C"]]
    chain[-1] = chain[-1]._replace(decay=0)
    times = np.geomspace(1e3, 1e9, 600)
    flux = level_e.outflow(as_runs(SITES[0]), "C", chain, times)[0]
    assert simpson(flux * times, x=np.log(times)) == pytest.approx(2100, rel=1e-4)


def test_water_speed_and_stream_flow_lead_the_peak_dose():
    table = finish(level_e.simulate(300, 0))
    series = [column for column in table.columns if column.role == "output"]
    assert (series[0].name, series[-1].name) == ("dose[t=20000]", "dose[t=9000000]")
    doses = np.array([column.values for column in series])
    assert (doses >= 0).all()
    strength = {name: abs(spearmanr(table[name].values, doses.max(axis=0)).statistic) for name in NAMES}
    assert set(sorted(strength, key=strength.get)[-2:]) == {"v1", "W"}
