import json
import pathlib
import random
import zipfile

import pytest

from torch_onnx_overlay.conformance import ConformanceError, _archive, check

# Written by release 0.1.0 from `lambda x, k: x * k`. Never regenerate it.
VERSION_1 = pathlib.Path(__file__).with_name("version_1.record")
DOUBLE = "(float[n] x) => (float[n] y) { y = Add(x, x) }"


def contents(path):
    with _archive.read(path) as record:
        cases = [record.case(index) for index in range(len(record))]
    return [
        (case.name, [t.numpy().tolist() for t in case.inputs + case.outputs])
        for case in cases
    ]


def edited(change):
    def write(path):
        with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
            members = {name: old.read(name) for name in old.namelist()}
            manifest = json.loads(members["manifest.json"])
            change(manifest)
            for name, data in (
                members | {"manifest.json": json.dumps(manifest)}
            ).items():
                new.writestr(name, data)

    return write


def first_input(**fields):
    return edited(lambda manifest: manifest["cases"][0]["inputs"][0].update(fields))


def test_a_version_1_record_opens_and_replays(run_check, save_graph):
    assert contents(VERSION_1) == [
        ("example", [[1.5, -2.0], 2, [3.0, -4.0]]),
        ("n=1", [[1.5], 2, [3.0]]),
    ]
    assert run_check(save_graph(DOUBLE), VERSION_1)[0] == 0


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "No such file"),
        (pathlib.Path.mkdir, "directory"),
        (pathlib.Path.touch, "not a conformance record"),
        (lambda path: path.write_bytes(VERSION_1.read_bytes()[:-40]), "cut off"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a conformance record"),
        (edited(lambda m: m.update(format="other")), "not a conformance record"),
        (edited(lambda m: m.update(format_version=2)), "version 2 is newer"),
        (edited(lambda m: m.update(cases=[])), "no cases"),
        (edited(lambda m: m.update(cases=7)), "damaged"),
        (edited(lambda m: m.update(padding=" " * 2**24)), "manifest is too large"),
        (first_input(shape=[2**40]), "case 'example' is too large"),
        (first_input(shape=[3]), "size of its shape"),
        (first_input(shape=[-1, -2]), "not a shape"),
        (first_input(number=True), "a number has the shape"),
        (first_input(shape=[2] + [1] * 99), "damaged"),
        (edited(lambda m: m["cases"][0].update(name="\ud800")), "damaged"),
        (first_input(dtype="STRING"), "damaged"),
    ],
)
def test_a_bad_record_gets_one_line(run_check, save_graph, tmp_path, write, message):
    path = tmp_path / "bad record"
    write(path)
    code, out, err = run_check(save_graph(DOUBLE), path)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert str(path) in err
    assert message in err


@pytest.mark.parametrize(
    "compression",
    [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA],
)
def test_changed_bytes_are_refused_or_harmless(tmp_path, compression):
    path, rng = tmp_path / "damaged", random.Random(0)
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name), compression)
    intact, expected, refused = path.read_bytes(), contents(VERSION_1), 0
    assert contents(path) == expected
    for _ in range(1000):
        data, start = bytearray(intact), rng.randrange(len(intact))
        size = rng.choice([1, 1, 4, 60])
        data[start : start + size] = rng.randbytes(rng.choice([size, size, 0]))
        path.write_bytes(data)
        try:
            assert contents(path) == expected
        except ConformanceError as error:
            assert str(path) in str(error)
            refused += 1
    assert refused > 500


def fields(value):
    """Every place in a manifest, as its container and its key."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from fields(value[key])


ODD = [None, True, -1, 2**70, 1.5, "", "BOOL", "INT4", "COMPLEX64", "UNDEFINED", {}]
ODD += [[], [2], [0, 2**70], [[]], {"a": 1}, float("nan"), "\ud800"]


def test_any_value_in_a_manifest_gives_a_verdict_or_one_line(save_graph, tmp_path):
    path, model, rng = tmp_path / "odd", save_graph(DOUBLE), random.Random(0)

    def change(manifest):
        container, key = rng.choice(list(fields(manifest)))
        container[key] = rng.choice(ODD)

    for _ in range(600):
        edited(change)(path)
        try:
            assert repr(check(model, path).cases).encode()
        except ConformanceError as error:
            assert str(path) in str(error)
