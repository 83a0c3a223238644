"""A bad file gets a message. It never crashes, and never opens as something else."""

import io
import json
import zipfile
from functools import cache

import numpy as np
import pytest

from engine.errors import InputError
from engine.exploring.fitted import fitted
from engine.fitting.validation import can_resume
from guiapp.project import archive, load, save
from tests.project.test_round_trip import project_of
from tests.report.studies import ODD_OUTPUT

DOCUMENT = "project.json"
BAD_TERMS = [("input", 5), ("input", -1), ("function", 14), ("function", -2)]
BAD_TERMS += [("order", 4), ("owner", 50), ("coefficient", np.nan)]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    @cache
    def contents(model):
        save(project_of(model), path := tmp_path_factory.mktemp("project") / "a.stochsense")
        return path.read_bytes()

    return contents


@pytest.fixture
def opened(tmp_path):
    def open_bytes(contents):
        (path := tmp_path / "bad.stochsense").write_bytes(contents)
        return load(path)

    return open_bytes


def members(contents):
    with zipfile.ZipFile(io.BytesIO(contents)) as source:
        return {name: source.read(name) for name in source.namelist()}


def zipped(parts, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(contents := io.BytesIO(), "w", compression) as target:
        for name, data in parts.items():
            target.writestr(name, data)
    return contents.getvalue()


def with_array(contents, name, change):
    """With valid checksums, as after an edit by hand or by a faulty program."""
    parts, name = members(contents), f"fit0-0/{name}.npy"
    np.save(changed := io.BytesIO(), change(np.load(io.BytesIO(parts[name]))))
    return zipped(parts | {name: changed.getvalue()})


def with_document(contents, path, value):
    parts = members(contents)
    place = document = json.loads(parts[DOCUMENT])
    for key in path[:-1]:
        place = place[key] if isinstance(key, str) or isinstance(place, list) else list(place.values())[key]
    place[path[-1]] = value
    return zipped(parts | {DOCUMENT: json.dumps(document)})


def setting(value, field=None):
    def change(array):
        (array[field] if field else array)[0] = value
        return array

    return change


def test_a_truncated_file_or_another_kind_is_refused(saved, opened):
    whole = saved("direct")
    for contents in (*(whole[:size] for size in (0, 10, len(whole) // 2, len(whole) - 1)), b"a,b\n1,2\n", zipped({})):
        with pytest.raises(InputError, match=r"bad\.stochsense is damaged, or is not a Stochsense project"):
            opened(contents)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.stochsense: No such file"):
        load(tmp_path / "gone.stochsense")


def test_a_flipped_bit_is_refused_or_changes_nothing(saved, opened, tmp_path):
    whole, rng, refused = saved("thesis"), np.random.default_rng(0), 0
    with zipfile.ZipFile(io.BytesIO(whole)) as source:  # most bytes are data, so aim at the headers too
        headers = rng.choice([member.header_offset for member in source.infolist()], 60) + rng.integers(0, 180, 60)
        places = [*rng.integers(0, len(whole), 20), *headers, *rng.integers(source.start_dir, len(whole), 60)]
    for place in places:
        contents = bytearray(whole)
        contents[place] ^= 1 << rng.integers(8)
        try:
            save(opened(contents), tmp_path / "again.stochsense")
        except InputError as error:
            assert "bad.stochsense" in str(error)
            refused += 1
        else:
            assert members((tmp_path / "again.stochsense").read_bytes()) == members(whole)
    assert refused > len(places) / 2


def test_a_newer_format_is_refused_by_name(opened):
    with pytest.raises(InputError, match=r"format 99, from Stochsense 7\.0.*use the newer one"):
        opened(zipped({DOCUMENT: json.dumps({"format": 99, "version": "7.0", "new": []})}))


def test_a_file_that_unpacks_too_far_is_refused(saved, opened, monkeypatch):
    monkeypatch.setattr(archive, "_MOST_GROWTH", 2**20)
    parts = members(saved("direct"))
    assert opened(zipped(parts, zipfile.ZIP_DEFLATED)).entries
    with pytest.raises(InputError, match="unpacks to over"):
        opened(zipped(parts | {"table0/more.npy": bytes(2**26)}, zipfile.ZIP_DEFLATED))


def test_an_array_that_has_gone_is_noticed(saved, opened):
    parts = {name: data for name, data in members(saved("thesis")).items() if not name.endswith("/entropy.npy")}
    with pytest.raises(InputError, match="damaged"):
        opened(zipped(parts))


@pytest.mark.parametrize(
    ("model", "name", "change"),
    [
        *(("adaptive", "draws/values/trend", setting(value, field)) for field, value in BAD_TERMS),
        ("adaptive", "draws/values/warp", setting(10**6)),
        ("adaptive", "dictionary/values/tabulated", setting(10**9)),
        ("adaptive", "dictionary/values/tables", lambda array: array.astype("f4")),
        ("adaptive", "dictionary/shapes/tables", lambda array: array[:, ::-1]),
        ("adaptive", "dictionary/values/axes", setting(np.nan)),
        ("adaptive", "clusterings/values/groups", setting(10**6)),
        ("adaptive", "posterior/shapes/mi", lambda array: array[:, ::-1]),
        ("adaptive", "draws/shapes/trend", lambda array: np.zeros((10**9, 0), int)),
        ("adaptive", "traces", lambda array: np.zeros((2, 10**9, 0))),
        ("adaptive", "traces", lambda array: array.astype(object)),
        ("thesis", "draws/values/groups", setting(10**6)),
        ("thesis", "draws/shapes/knots", lambda array: array[:, ::-1]),
        ("thesis", "dictionary/values/sources", setting(77)),
    ],
)
def test_draws_that_a_kernel_would_overrun_are_refused(saved, opened, model, name, change):
    with pytest.raises(InputError, match="damaged"):
        opened(with_array(saved(model), name, change))


@pytest.mark.parametrize(
    ("model", "name", "change"),
    [
        *(("adaptive", "values/trend", setting(value, field)) for field, value in BAD_TERMS),
        *(
            ("adaptive", "values/scalars", setting(value, field))
            for field, value in [("trend_count", 10**6), ("link_count", -1), ("warp", 10**6), ("noise", np.nan)]
        ),
        *(("adaptive", "values/scalars", setting(value, "component_count")) for value in (0, 99)),
        ("adaptive", "values/wiggles", setting(2.0)),
        ("adaptive", "values/input_shares", lambda array: array.astype("f4")),
        ("adaptive", "shapes/wiggles", lambda array: array + np.array([[1], [-1]])),
        *(("thesis", "values/clusters", setting(value)) for value in (10**6, -1)),
        ("thesis", "values/groups", setting(10**6)),
        ("thesis", "shapes/knots", lambda array: array[:, ::-1]),
        ("thesis", "values/psi", setting(np.nan)),
        ("thesis", "values/strengths", setting(7.0)),
    ],
)
def test_a_checkpoint_that_a_kernel_would_overrun_costs_only_itself(saved, opened, model, name, change):
    whole, harmed = (
        opened(saved(model)).analysis,
        opened(with_array(saved(model), f"checkpoint/{name}", change)).analysis,
    )
    assert harmed.result == whole.result
    sampler = fitted(whole, ODD_OUTPUT).problem.sampler
    assert can_resume(whole.fits[ODD_OUTPUT], sampler) and not can_resume(harmed.fits[ODD_OUTPUT], sampler)


def test_an_edit_that_changes_nothing_is_accepted(saved, opened):
    assert opened(with_document(with_array(saved("adaptive"), "traces", np.copy), ("table",), 0)).entries


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("fits", 0, "order"), [0, 1, 2, 3, 99]),
        (("fits", 0, "dominant"), [99]),
        (("fits", 0, "rounds"), 10**9),
        (("fits", 0, "checkpoint"), [{}, {}]),
        (("fits",), {}),
        (("table",), 5),
        (("settings", "model"), "thesis"),
        (("settings", "selection", "inputs"), ["=1+1"]),
        (("result", "outputs", 0, "inputs", 0, "measures"), {}),
    ],
)
def test_a_fit_that_does_not_match_its_study_is_refused(saved, opened, path, value):
    with pytest.raises(InputError, match="damaged"):
        opened(with_document(saved("adaptive"), ("entries", 0, *path), value))
