"""The import hook and `status`, in real processes, on a toy torch."""

import json
import shutil

import pytest

from overlay.tests import toys

FIRST = toys.diff(toys.CORE, toys.edited("first"))
THIRD = toys.diff(toys.CORE, toys.edited("third"))
ANSWERS = "from torch.onnx import _core as c; print(c.first(), c.third())"


class Site:
    """A folder ahead of the installed packages, with its own overlay and patches."""

    def __init__(self, folder, version="2.16.0+cpu", source=toys.SOURCE, **patches):
        self.folder = folder / "site packages"
        package = self.folder / "torch_onnx_overlay"
        shutil.copytree(toys.ROOT / "overlay" / "torch_onnx_overlay", package)
        toys.install(self.folder, "torch", version, source)
        self.patches = package / "patches"
        toys.write_series(self.patches, patches)

    def python(self, *arguments, **variables):
        variables.setdefault("XDG_CACHE_HOME", str(self.folder.parent / "cache"))
        return toys.python(*arguments, path=[self.folder], **variables)

    def answers(self, **variables):
        return self.python("-W", "error", "-c", ANSWERS, **variables).stdout.split()

    def states(self, **variables):
        result = self.python(
            "-m", "torch_onnx_overlay", "status", "--json", **variables
        )
        states = {p["name"]: p["state"] for p in json.loads(result.stdout)["patches"]}
        assert result.returncode == ("conflict" in states.values())
        return states


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, one=toys.patch(FIRST), two=toys.patch(THIRD))


def test_patches_apply_over_stock_bytecode_and_leave_torch_as_it_was(site):
    assert site.answers(TORCH_ONNX_OVERLAY="0") == ["stock", "stock"]
    before = toys.snapshot(site.folder / "torch")
    assert any("_core." in name and name.endswith(".pyc") for name in before)
    assert site.answers() == ["patched", "patched"]
    assert toys.snapshot(site.folder / "torch") == before
    assert site.answers(TORCH_ONNX_OVERLAY="0") == ["stock", "stock"]
    assert set(site.states(TORCH_ONNX_OVERLAY="0").values()) == {"skipped"}


def test_skip_leaves_out_a_patch_and_reports_an_unknown_name(site):
    result = site.python("-c", ANSWERS, TORCH_ONNX_OVERLAY_SKIP="one, typo")
    assert result.stdout.split() == ["stock", "patched"]
    assert result.stderr.count("typo") == 1
    assert site.states(TORCH_ONNX_OVERLAY_SKIP="one")["one"] == "skipped"


def test_a_second_process_makes_no_plan(site):
    code = f"{ANSWERS}; import sys; print('unidiff' in sys.modules)"
    assert site.python("-c", code).stdout.split() == ["patched", "patched", "True"]
    assert site.python("-c", code).stdout.split() == ["patched", "patched", "False"]


def test_the_cache_follows_the_patches_the_sources_and_the_release(site):
    assert site.answers() == ["patched", "patched"]
    edited = toys.patch(FIRST.replace("patched", "changed"), trailers="Fixed-in: 2.17")
    toys.write(site.patches, {"pytorch/one.patch": edited})
    assert site.answers() == ["changed", "patched"]
    toys.write(site.folder, {toys.CORE: toys.edited("third", 'return "stuck"')})
    assert site.answers() == ["changed", "stuck"]
    shutil.rmtree(next(site.folder.glob("torch-*.dist-info")))
    toys.install(site.folder, "torch", "2.17.0", toys.edited("third", 'return "stuck"'))
    assert site.answers() == ["stock", "stuck"]


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b.replace(b"ched", b"chex")]
)
def test_a_damaged_cache_is_not_used(site, tmp_path, damage):
    site.answers()
    (entry,) = tmp_path.glob("cache/**/torch.onnx._core")
    entry.write_bytes(damage(entry.read_bytes()))
    assert site.answers() == ["patched", "patched"]


def test_a_cache_that_cannot_be_made_or_that_others_can_write_is_not_used(
    site, tmp_path
):
    (tmp_path / "a file").touch()
    shared = tmp_path / "cache" / "torch-onnx-overlay" / "modules"
    shared.mkdir(parents=True)
    shared.chmod(0o777)
    assert site.answers(TMPDIR=str(tmp_path / "a file")) == ["patched", "patched"]
    assert not list(shared.iterdir())


def test_a_patched_package_keeps_its_resources_and_submodules(tmp_path):
    site = Site(
        tmp_path, one=toys.patch(toys.diff("torch/__init__.py", "A = 1\n", "A = 0\n"))
    )
    toys.write(site.folder, {"torch/__init__.py": "A = 0\n", "torch/data.txt": "kept"})
    code = (
        "import importlib.resources, pkgutil, torch.onnx\n"
        "print(torch.A, pkgutil.get_data('torch', 'data.txt').decode())\n"
        "print((importlib.resources.files('torch') / 'data.txt').read_text())"
    )
    assert site.python("-c", code).stdout.split() == ["1", "kept", "kept"]


def test_needs_cross_series_and_a_missing_project_meets_them(tmp_path):
    site = Site(tmp_path, user=toys.patch(FIRST, trailers="Needs: base"))
    change = toys.diff("src/onnx_ir/__init__.py", toys.edited("last"))
    base = toys.patch(change, trailers="Releases: >=1")
    toys.write_series(site.patches, {"base": base}, "onnx-ir")
    toys.install(site.folder, "onnx-ir", "1.2.0")
    assert (
        site.python("-c", "import onnx_ir; print(onnx_ir.last())").stdout == "patched\n"
    )
    assert site.states() == {"base": "applied", "user": "applied"}
    assert site.answers(TORCH_ONNX_OVERLAY_SKIP="base") == ["stock", "stock"]
    shutil.rmtree(site.folder / "onnx_ir")
    hide = "import sys; sys.path[:] = [p for p in sys.path if 'site-packages' not in p]"
    code = f"import packaging.specifiers, unidiff; {hide}; {ANSWERS}"
    assert site.python("-c", code).stdout.split() == ["patched", "stock"]


def test_a_need_in_a_later_series_takes_the_patch_out_with_it(tmp_path):
    site = Site(tmp_path, later=toys.patch(FIRST))
    change = toys.diff("onnxscript/__init__.py", toys.edited("last"))
    patches = {"early": toys.patch(change, trailers="Needs: later")}
    toys.write_series(site.patches, patches, "onnxscript")
    toys.install(site.folder, "onnxscript", "0.7.2")
    code = "import onnxscript; print(onnxscript.last())"
    assert site.python("-c", code).stdout == "patched\n"
    assert site.python("-c", code, TORCH_ONNX_OVERLAY_SKIP="later").stdout == "stock\n"


def test_only_the_first_export_logs_and_names_a_newer_release(tmp_path):
    site = Site(tmp_path, version="2.99.0.dev1", one=toys.patch(FIRST))
    assert site.python("-c", "import torch").stderr == ""
    twice = "import torch; torch.onnx.export(); torch.onnx.export()"
    on, newer = site.python("-c", twice).stderr.splitlines()
    assert "is on" in on and "TORCH_ONNX_OVERLAY=0" in on
    assert "2.99.0.dev1 is newer than any tested" in newer


def test_tracebacks_and_getsource_show_the_patched_lines(tmp_path):
    new = toys.edited("first", "# One more line.\n    raise KeyError('patched')")
    site = Site(tmp_path, one=toys.patch(toys.diff(toys.CORE, new)))
    result = site.python(
        "-c",
        "import inspect, linecache; from torch.onnx import _core as c\n"
        "linecache.clearcache(); print(inspect.getsource(c.first)); c.first()",
    )
    assert "# One more line." in result.stdout
    assert "line 4, in first\n    raise KeyError('patched')" in result.stderr


def test_a_spawned_process_is_overlaid(site):
    script = (
        "import multiprocessing\nfrom torch.onnx import _core\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        print(pool.apply(_core.first))\n"
    )
    toys.write(site.folder, {"main.py": script})
    assert site.python(site.folder / "main.py").stdout == "patched\n"


def test_a_patch_adds_a_module(tmp_path):
    added = toys.diff("torch/onnx/_new.py", "VALUE = 7\n", None)
    site = Site(tmp_path, one=toys.patch(added))
    code = "from torch.onnx import _new; print(_new.VALUE)"
    assert site.python("-c", code).stdout == "7\n"


def test_crlf_in_sources_patches_and_series(tmp_path):
    site = Site(tmp_path, source=toys.SOURCE.replace("\n", "\r\n"))
    toys.write_series(site.patches, {"one": toys.patch(FIRST).replace("\n", "\r\n")})
    toys.write(site.patches, {"pytorch/series": "\ufeff# first\r\n\r\none.patch \r\n"})
    assert site.answers() == ["patched", "stock"]


@pytest.mark.parametrize(
    "bad",
    [
        toys.patch(FIRST, toys.diff(toys.OTHER, "b\n", "a\n")),
        toys.patch(FIRST, toys.diff("torch/onnx/_gone.py", toys.edited("first"))),
        toys.patch(FIRST, toys.diff(toys.OTHER, toys.edited("first", "return ("))),
        toys.patch(FIRST)[:-30],
        toys.patch(FIRST, trailers="Releases: soon"),
        toys.patch(FIRST, trailers="Needs: absent"),
        "\0 not a patch",
    ],
    ids=["mismatch", "vanished", "syntax", "cut", "trailer", "need", "foreign"],
)
def test_a_bad_patch_is_left_out_whole_and_named(tmp_path, bad):
    site = Site(tmp_path, bad=bad, good=toys.patch(THIRD))
    result = site.python("-W", "error", "-c", ANSWERS)
    assert result.stdout.split() == ["stock", "patched"]
    assert result.stderr.count("left out bad") == 1
    assert site.states() == {"bad": "conflict", "good": "applied"}


def test_a_lost_series_leaves_a_working_torch(site):
    shutil.rmtree(site.patches / "pytorch")
    result = site.python("-c", f"{ANSWERS}; import torch; torch.onnx.export()")
    assert result.stdout.split() == ["stock", "stock"]
    assert result.stderr.count("is off") == 1


def test_status_gives_each_state(tmp_path):
    site = Site(
        tmp_path,
        version="2.12.1",
        source=toys.edited("first"),
        merged=toys.patch(FIRST),
        fixed=toys.patch(THIRD, trailers="Fixed-in: 2.12"),
        early=toys.patch(THIRD, trailers="Fault-since: 2.13"),
        unported=toys.patch(THIRD, trailers="Releases: >=2.13"),
        needy=toys.patch(THIRD, trailers="Needs: unported"),
        ported=toys.patch(toys.diff(toys.CORE, "b\n", "a\n")),
    )
    backport = toys.patch(THIRD, trailers=f"Omits: {toys.CORE}")
    toys.write(site.patches, {"pytorch/backports/ported/2.13.patch": backport})
    assert site.states() == {
        "merged": "upstream",
        "fixed": "upstream",
        "early": "not-needed",
        "unported": "unsupported",
        "needy": "unsupported",
        "ported": "applied",
    }
    assert site.answers() == ["patched", "patched"]
