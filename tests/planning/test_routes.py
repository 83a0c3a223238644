"""However a batch's runs come back, the input distribution stays exactly as it was."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.jobs import finish
from engine.planning.batch import proposing
from engine.planning.memory import Proposal, appending_files
from engine.runs.proposed import MARK, is_proposed
from engine.runs.reading import append_runs, appending_table, read_runs, write_csv
from engine.runs.selection import select
from engine.runs.table import Table
from guiapp.cli import main
from guiapp.project import Project, load, save
from tests.planning.studies import fingerprint, with_outputs


@pytest.fixture(scope="module")
def runs(analysis):
    return with_outputs(finish(proposing(analysis, 60)), np.random.default_rng(0))


@pytest.fixture
def unchanged(analysis):
    study = analysis.study
    return lambda table: np.array_equal(fingerprint(table, study.settings), fingerprint(study.table, study.settings))


def unmarked(runs):
    """As a script would write them: with its own columns only, and six digits."""
    columns = (column for column in runs.columns if column.role != "id")
    return Table(tuple(replace(c, values=np.array([float(f"{v:g}") for v in c.values])) for c in columns))


def test_in_memory_and_twice(analysis, runs, unchanged):
    table = finish(appending_table(analysis.study.table, runs))
    second = with_outputs(finish(proposing(analysis, 40, seed=1)), np.random.default_rng(1))
    table = finish(appending_table(table, second))
    assert (table.runs, is_proposed(table).sum()) == (300, 100)
    assert len(select(table, analysis.study.settings.selection)[0].y) == 300
    assert [table[c.name].role for c in analysis.study.table.columns] == [c.role for c in analysis.study.table.columns]
    assert unchanged(table)


def test_from_a_file_and_saved_as_one(analysis, runs, unchanged, tmp_path):
    write_csv(runs, tmp_path / "batch.csv")
    table = append_runs(analysis.study.table, tmp_path / "batch.csv")
    write_csv(table, tmp_path / "all.csv")
    assert unchanged(table) and unchanged(read_runs(tmp_path / "all.csv"))


def test_a_remembered_batch_needs_no_mark(analysis, runs, unchanged, tmp_path):
    write_csv(unmarked(runs), tmp_path / "batch.csv")
    assert not unchanged(append_runs(analysis.study.table, tmp_path / "batch.csv"))
    assert unchanged(finish(appending_files(analysis.study.table, [tmp_path / "batch.csv"], [Proposal.of(runs)])))


def test_other_runs_still_count(analysis, runs, tmp_path):
    write_csv(
        unmarked(with_outputs(finish(proposing(analysis, 60, seed=5)), np.random.default_rng(0))), tmp_path / "b.csv"
    )
    assert MARK not in finish(appending_files(analysis.study.table, [tmp_path / "b.csv"], [Proposal.of(runs)]))


def test_a_batch_alone_is_analysed_with_a_warning(analysis, runs, tmp_path):
    write_csv(runs, tmp_path / "batch.csv")
    sample = select(read_runs(tmp_path / "batch.csv"), analysis.study.settings.selection)[0]
    assert len(sample.representative.y) == 60 and "misrepresent" in sample.warnings[-1]


def test_direct_estimates_leave_the_batch_out(analysis, runs):
    table, inputs = analysis.study.table, analysis.study.settings.selection.inputs
    before, after = (
        engine.analyze(each, "y", inputs, model="direct").result.outputs[0]
        for each in (table, finish(appending_table(table, runs)))
    )
    assert after.inputs == before.inputs
    assert after.exclusions[0].runs == tuple(range(201, 261))


@pytest.mark.parametrize("keeps_mark", [True, False])
def test_on_the_command_line(analysis, unchanged, tmp_path, monkeypatch, capsys, keeps_mark):
    monkeypatch.chdir(tmp_path)
    save(Project(analysis.study.table, analysis.study.settings).with_analysis(analysis), "p.stochsense")
    assert main(["propose", "p.stochsense", "--runs", "6", "--out", "batch.csv"]) == 0
    assert "With 6 more" in capsys.readouterr().out
    assert main(["run", "batch.csv", "--out", "runs.csv", "--", sys.executable, "-S", "-c", "print(2 * {a})"]) == 0
    if not keeps_mark:
        write_csv(unmarked(read_runs("runs.csv")), "runs.csv")
    assert main(["analyze", "p.stochsense", "--append", "runs.csv", "--project", "p.stochsense"]) == 0
    project = load("p.stochsense")
    before, after = (entry.analysis.result.outputs[0] for entry in project.entries)
    assert after.runs_used == 206
    assert unchanged(project.table)
    assert [each.distribution for each in after.inputs] == [each.distribution for each in before.inputs]


def test_the_command_needs_a_fit_and_spares_the_project(analysis, tmp_path, capsys):
    save(Project(analysis.study.table), path := str(tmp_path / "p.stochsense"))
    assert main(["propose", path, "--runs", "5", "--out", str(tmp_path / "batch.csv")]) == 2
    assert main(["propose", path, "--runs", "5", "--out", path]) == 2
    errors = capsys.readouterr().err
    assert "no model fitted" in errors and "is a project's name" in errors
