"""Files that other people's simulators wrote."""

import numpy as np
import pytest

from engine.errors import InputError
from engine.runs.reading import read_runs, table_from
from engine.runs.selection import Derived, Selection, select


@pytest.fixture
def real(shared):
    return lambda names: read_runs([shared / "data" / "runs" / name for name in names.split()])


@pytest.mark.parametrize(
    ("files", "runs", "inputs", "outputs", "points"),
    [
        ("simdec_stress.csv", 10_000, 4, 1, 10_000),
        ("dakota_volcano.dat", 1000, 6, 13, 710),
        ("quofem_truss_dakotaTab.out", 200, 4, 2, 200),
        ("netlogo_waste_table.csv", 10_000, 2, 6, 20),
        ("netlogo_wolfsheep_steps.csv", 40, 2, 3, 20),
        ("netlogo_virus_requoted.csv", 180, 1, 1, 6),
        ("ansys_DesignPointLog.csv", 569, 5, 6, 566),
        ("openturns_fission_X.csv openturns_fission_Y.csv", 225, 2, 31, 225),
        ("savi_costs.csv savi_effects.csv savi_parameters.csv", 1000, 19, 4, 1000),
        ("salib_X.txt salib_Y.txt", 400, 3, 1, 64),
        ("uci_energy.xlsx", 768, 8, 2, 768),
        ("hetgp_ato_converted.csv", 20_000, 8, 1, 2000),
        ("mcycle.csv", 133, 1, 1, 94),
    ],
)
def test_shapes(real, files, runs, inputs, outputs, points):
    table = real(files)
    samples = select(table, Selection())
    assert (table.runs, len(samples[0].inputs), len(samples), samples[0].points.max() + 1) == (
        runs,
        inputs,
        outputs,
        points,
    )
    for sample in (samples[0], samples[-1]):
        assert select(table, Selection(outputs=(sample.output.name,)))[0].names == sample.names


def test_what_the_files_mean(real):
    volcano = real("dakota_volcano.dat")
    assert volcano.failed_runs == 290
    assert volcano["response_fn_14"].role == volcano["response_fn_15"].role == "constant"
    assert "Failure depends on x6, x2" in volcano.warnings[1]
    assert real("simdec_stress.csv")["delta_sig"].role == "output"
    assert np.sum(real("netlogo_wolfsheep_steps.csv")["count wolves"].values == 0) == 10
    ansys = real("ansys_DesignPointLog.csv")
    assert f"{ansys['P4'].name} and {ansys['P3'].name} are identical" in ansys.warnings[1]
    assert any("X4 is an exact linear function of" in warning for warning in real("uci_energy.xlsx").warnings)
    flood = real("persalys_latin1_decimal_comma.csv")
    assert (flood.runs, flood.names[0], sum(np.isnan(c.values).sum() for c in flood.columns)) == (149, "Année", 26)


def test_too_few_runs(real):
    table = real("comsol_table_wide.csv")
    assert (table.runs, len(table.columns)) == (6, 2203)
    with pytest.raises(InputError, match="only 6 usable runs"):
        select(table, Selection())


def test_net_benefit(real):
    benefit = Derived(name="benefit", expression="10000 * (effects2 - effects1) - (costs2 - costs1)")
    table = real("savi_parameters.csv savi_costs.csv savi_effects.csv")
    (sample,) = select(table, Selection(outputs=("benefit",), derived=(benefit,)))
    assert (len(sample.inputs), sample.y[0]) == (19, pytest.approx(-591.2743379))


@pytest.mark.parametrize("size", [100, 300, 1000])
def test_dependent_ground_motion_inputs_stay_inputs(shared, size):
    table = read_runs(shared / "scorecard" / "ground-motion-runs.csv")
    for rows in np.arange(10 * size).reshape(10, size):
        part = table_from({column.name: column.values[rows] for column in table.columns})
        assert select(part, Selection())[0].names == table.names[:5]


@pytest.mark.parametrize(
    ("files", "runs", "inputs", "outputs"),
    [
        ("cantilever_saltelli.csv", 994, 6, ["deflection", "weight"]),
        ("genie.csv", 906, 33, ["SAT", "fPOC"]),
        ("gama_saltelli.csv", 240, 5, ["nb_recovered"] * 2),
        ("spartan.csv", 500, 6, ["Velocity", "PatchArea"]),
        ("optuna.csv", 50, 4, ["value"] * 2),
        ("mesa_steps.csv", 80, 2, ["Average Depression", "Severe Count"]),
        ("spotpy.csv", 510, 5, ["like1", "simulation3_1"]),
        ("pest.0.par.csv pest.0.obs.csv", 50, 9, ["h01_02", "h02_10"]),
        ("jeplus_morris.csv", 2975, 17, ["c0: Total cooling Annual Value [kWh]", "c15: East Wall Area [m2]"]),
        ("treeage.csv", 1000, 71, ["Cost (Threshold 1 (Usual care))", "NMB (Threshold 4 (SF < 110))"]),
        ("colibri.csv", 149, 9, ["out:Total SF", "out:Amount Glazed"]),
        ("simlab_lhs.sam", 200, 4, []),
        ("netlogo_spreadsheet.csv", 5, 0, ["timer"] * 2),
    ],
)
def test_files_from_the_field(shared, files, runs, inputs, outputs):
    table = read_runs([shared / "data" / "field" / name for name in files.split()])
    found = [column.name for column in table.with_role("output")]
    assert (table.runs, len(table.with_role("input")), found[:1] + found[-1:]) == (runs, inputs, outputs)
    assert not any(column.unclear for column in table.columns)
