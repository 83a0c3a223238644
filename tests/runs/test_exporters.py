"""Small files of our own making, in the layouts of other programs."""

import numpy as np
import pytest

from engine.runs.reading import read_runs
from tests.runs.conftest import having


def body(columns, separator=","):
    """Thirty rows of random numbers, after a counter."""
    rows = np.random.default_rng(0).random((30, columns - 1)).round(5)
    return "".join(separator.join(map(str, [n, *row])) + "\n" for n, row in enumerate(rows, 1))


@pytest.mark.parametrize(
    ("header", "inputs", "outputs"),
    [
        (
            "%eval_id,k,least_sq_term_1,least_sq_term_2,nln_ineq_con_1",
            "k",
            "least_sq_term_1,least_sq_term_2,nln_ineq_con_1",
        ),
        ("%eval_id,k,obj_fn,nln_eq_con_1", "k", "obj_fn,nln_eq_con_1"),
        ("number,value,duration,params_a,params_b,user_attrs_loss", "params_a,params_b", "value"),
        ("number,values_0,values_1,params_a", "params_a", "values_0,values_1"),
        ("chain,like1,parK,parS,simulation_0", "parK,parS", "like1,simulation_0"),
        (
            "#,Job_ID,@@U@@,@@g@@,Errors,Seconds,c0: Heating [J],c1: Cooling [J],,",
            "@@U@@,@@g@@",
            "c0: Heating [J],c1: Cooling [J]",
        ),
        ("Iteration,Cost (A),Cost (B),NMB (A),t_falls (A),pDie,cDrug", "pDie,cDrug", "Cost (A),Cost (B),NMB (A)"),
        ("Description,out:Area,in:Width,in:Depth,img", "in:Width,in:Depth", "out:Area"),
    ],
    ids=lambda value: value[:14],
)
def test_names_give_the_roles(saved, header, inputs, outputs):
    table = read_runs(saved(f"{header}\n{body(header.count(',') + 1)}"))
    assert (",".join(having(table, "input")), ",".join(having(table, "output"))) == (inputs, outputs)


def test_a_pruned_trial_has_no_value(saved):
    rows = [f"{n},{n / 7},{n % 4},{'PRUNED' if n < 3 else 'COMPLETE'}" for n in range(30)]
    assert read_runs(saved("\n".join(["number,value,params_a,state", *rows]))).failures[0].runs == (1, 2, 3)


@pytest.mark.parametrize("counted", [False, True])
def test_netlogos_spreadsheet(saved, counted):
    def line(first, *blocks, step=""):
        return ",".join([first, *(f"{step}," * counted + block for block in blocks)])

    lines = [
        '"BehaviorSpace results (NetLogo 6)"',
        "[run number]," + ",".join(run for run in "12" for _ in range(2 + counted)),
        "rate," + ",".join(rate + "," * (1 + counted) for rate in ("0.5", "0.7")),
        line("[reporter]", "sheep,wolves", "sheep,wolves", step="[step]"),
        "",
        line("[all run data]", "sheep,wolves", "sheep,wolves", step="[step]"),
        line("", "10,5", "11,6", step=0),
        line("", "12,4", "13,2", step=1),
        line("", "14,3", step=2),
    ]
    table = read_runs(saved("\n".join(lines)))
    assert [table[name].values.tolist() for name in ("rate", "sheep", "wolves")] == [[0.5, 0.7], [14, 13], [3, 2]]
    assert having(table, "output") == ["sheep", "wolves"]


def test_a_simlab_sample(saved):
    laws = "2 Distributions:\nUniform\nload\n\n1\t1\n0\t9\t1\n\nNormal\ngap\n\n1\t0\t1\n\nCorrelation information\n"
    table = read_runs(saved("0\n30\n2\n0\n" + body(2, "\t") + "1\n2\n1\t0\n0\t1\n" + laws, "runs.sam"))
    assert (table.runs, table.names) == (30, ("load", "gap"))
