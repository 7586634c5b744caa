"""Install into an empty environment as a user does, away from the checkout."""

import json
import pathlib
import shutil
import subprocess
import sys

import pytest
import torch

from overlay.tests import toys

# With torch left out, this is all that the hook needs.
LIBRARIES = ["packaging", "unidiff"]
MODULE = (
    "from torch.onnx._internal.fx.passes import type_promotion as t; print(t.__file__)"
)


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *arguments], check=True)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in toys.git(toys.ROOT, "ls-files", "-coz", "--exclude-standard").split(
        "\0"
    ):
        if (toys.ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(toys.ROOT / name, folder / name)
    return toys.repository(folder)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_install_turns_it_on_and_uninstall_leaves_stock(clone, tmp_path, route):
    source = f"git+{clone.as_uri()}"
    if route == "wheel":
        uv("build", clone, "--out-dir", tmp_path)
        (source,) = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "an env")
    executable = pathlib.Path(shutil.which("python", path=tmp_path / "an env" / "bin"))
    uv("pip", "install", "--python", executable, "--no-deps", source, *LIBRARIES)
    (site,) = (tmp_path / "an env").rglob("site-packages")

    def python(*arguments):
        return toys.python(
            *arguments,
            executable=executable,
            cwd=tmp_path,
            XDG_CACHE_HOME=str(tmp_path),
        )

    without_torch = python(executable.with_name("torch-onnx-overlay"), "status")
    assert without_torch.returncode == 0
    assert "torch not installed" in without_torch.stdout

    # A path in a .pth file lends its packages, but does not run its own .pth files.
    (site / "zz.pth").write_text(str(pathlib.Path(torch.__file__).parents[1]))
    status = python("-m", "torch_onnx_overlay", "status", "--json")
    assert status.returncode == 0
    names = [f"{patch['name']}.patch" for patch in json.loads(status.stdout)["patches"]]
    assert sorted(names) == sorted(f.name for f in clone.glob("patches/*/*.patch"))
    assert python("-c", MODULE).stdout.endswith("type_promotion.overlay.py\n")

    uv("pip", "uninstall", "--python", executable, "torch-onnx-overlay")
    assert not list(site.glob("torch_onnx_overlay*"))
    assert python("-c", MODULE).stdout.endswith("type_promotion.py\n")
