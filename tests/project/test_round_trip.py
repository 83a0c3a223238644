import errno
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from engine.analysis import analysing
from engine.api import analyze
from engine.errors import InputError
from engine.jobs import finish
from guiapp.project import Project, load, save
from guiapp.report import write_report
from tests.report.studies import MODELS, ODD_OUTPUT, QUICK, analysis


def project_of(model):
    made = analysis(model)
    return Project(made.study.table, made.study.settings).with_analysis(made)


def reopened(project, folder):
    save(project, folder / "a.stochsense")
    return load(folder / "a.stochsense")


@pytest.mark.parametrize("model", MODELS)
def test_a_reopened_project_gives_the_same_result_and_report(model, tmp_path):
    project = reopened(project_of(model), tmp_path)
    before, after = analysis(model), project.entries[0].analysis
    assert after.result == before.result
    assert project.is_current(after)
    write_report(before, tmp_path / "before.html")
    write_report(after, tmp_path / "after.html")
    assert (tmp_path / "before.html").read_bytes() == (tmp_path / "after.html").read_bytes()


@pytest.mark.parametrize("model", ["adaptive", "thesis"])
def test_a_reopened_fit_continues_as_one_never_saved(model, tmp_path):
    earlier = analysis(model), reopened(project_of(model), tmp_path).entries[0].analysis
    kept, saved = (finish(analysing(made.study, made)) for made in earlier)
    assert saved.result == kept.result != analysis(model).result
    again = reopened(Project().with_analysis(saved), tmp_path).entries[0].analysis
    np.testing.assert_array_equal(again.fits[ODD_OUTPUT].posterior["mi"], kept.fits[ODD_OUTPUT].posterior["mi"])


def test_an_outdated_analysis_keeps_its_own_runs_and_settings(tmp_path):
    project = reopened(project_of("direct").with_analysis(analysis("thesis")), tmp_path)
    assert [(entry.name, project.is_current(entry.analysis)) for entry in project.entries] == [
        (ODD_OUTPUT, True),
        (f"{ODD_OUTPUT}, with the thesis model", False),
    ]
    assert reopened(Project(), tmp_path).table is None


def test_the_file_holds_only_json_and_plain_arrays(tmp_path):
    save(project_of("adaptive"), path := tmp_path / "a.stochsense")
    with np.load(path, allow_pickle=False) as members:
        assert [name for name in members if not isinstance(members[name], np.ndarray)] == ["project.json"]


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    save(project := project_of("direct"), path := tmp_path / "a.stochsense")
    old = path.read_bytes()
    monkeypatch.setattr(np.lib.format, "write_array", full)
    with pytest.raises(InputError, match=r"Cannot write .*a\.stochsense: No space"):
        save(replace(project, entries=()), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


def test_a_killed_save_leaves_the_old_file_whole(tmp_path):
    save(project_of("direct"), path := tmp_path / "a.stochsense")
    old = path.read_bytes()
    script = (
        "import os, sys, numpy; from guiapp.project import Project, load, save; table = load(sys.argv[1]).table;"
        "numpy.lib.format.write_array = lambda *a, **k: os._exit(9); save(Project(table), sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_bytes() == old
    assert not any(zipfile.is_zipfile(file) for file in tmp_path.iterdir() if file != path)


@pytest.mark.parametrize("model", ["adaptive", "thesis"])
def test_sound_fits_of_awkward_runs_are_not_taken_for_damage(model, tmp_path):
    a, b, noise = np.random.default_rng(1).random((3, 90))
    y = np.where(b > 0.6, 4 + noise, a) + 0.1 * noise
    outputs = {"spike": np.where(noise < 0.3, 0.5, y), "yes": 1.0 * (y > 0.7), "count": np.floor(2 * y)}
    data = {"a": a, "soil": np.array(["clay", "sand", "rock"])[(3 * b).astype(int)], **outputs}
    made = analyze(data, list(outputs) if model == "adaptive" else "spike", ["a", "soil"], model=model, sampling=QUICK)
    assert reopened(Project().with_analysis(made), tmp_path).entries[0].analysis.fits.keys() == made.fits.keys()
