"""Environments for chosen releases, made with uv on demand. Standard library only."""

from __future__ import annotations

import hashlib
import os
import pathlib
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping

from overlay_tools import ROOT, ToolError
from torch_onnx_overlay import _upstreams

_UPSTREAMS = {upstream.distribution: upstream for upstream in _upstreams.ALL}
# The distributions whose release a command can choose.
CHOOSABLE = (*_UPSTREAMS, "onnx", "onnxruntime")
CACHE = (
    pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache")
    / "torch-onnx-overlay"
)
_BIN = "Scripts" if os.name == "nt" else "bin"
# Older releases than these do not install, or do not capture, on the project's Python.
_FIRST_ON_PYTHON = {
    "onnx": (1, 20),
    "onnxruntime": (1, 24),
    "torch": (2, 10),
    "torchvision": (0, 25),
}
_OLDER_PYTHON = "3.13"


def python(**releases: str | None) -> pathlib.Path:
    """A Python with these releases, the development tools and this checkout."""
    chosen = {"torch": None, "onnxscript": None} | {
        name.replace("_", "-"): release for name, release in releases.items() if release
    }
    pins = [_pin(name, release) for name, release in chosen.items()]
    # Each checkout is an editable install of its own. uv shares the files.
    checkout = hashlib.sha256(bytes(ROOT)).hexdigest()[:8]
    wanted = python_version(chosen)
    name = "-".join([f"python{wanted}", *pins]).replace("==", "")
    folder = CACHE / "envs" / checkout / name
    executable, stamp = folder / _BIN / "python", folder / "pyproject.toml"
    project = (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != project:
        print(f"Installing {' '.join(pins)} into {folder}", file=sys.stderr)
        uv("venv", "--allow-existing", "--python", wanted, folder)
        uv("pip", "install", "--python", executable, "-e", ROOT, "--group=dev", *pins)
        stamp.write_bytes(project)
    return executable


def python_version(releases: Mapping[str, str | None]) -> str:
    """The Python for these releases, which uv finds or downloads."""
    for name in releases.keys() & _FIRST_ON_PYTHON.keys():
        major, minor, *_ = version(name, releases[name]).split(".")
        if (int(major), int(minor)) < _FIRST_ON_PYTHON[name]:
            return _OLDER_PYTHON
    return (ROOT / ".python-version").read_text(encoding="utf-8").strip()


def sources(distribution: str, release: str | None) -> pathlib.Path:
    return CACHE / "sources" / _pin(distribution, release).replace("==", "")


def is_unpacked(folder: pathlib.Path) -> bool:
    return (folder / "complete").exists()


def unpacked(distribution: str, release: str | None) -> pathlib.Path:
    """A folder with one release and none of its dependencies, for its sources."""
    pin, folder = _pin(distribution, release), sources(distribution, release)
    if not is_unpacked(folder):
        print(f"Installing {pin} into {folder}", file=sys.stderr)
        wheels = f"--python-version={python_version({distribution: release})}"
        options = ["--python", sys.executable, wheels, "--no-deps"]
        uv("pip", "install", *options, "-t", folder, pin)
        (folder / "complete").touch()
    return folder


def variables(executable: str | os.PathLike[str] = sys.executable) -> dict[str, str]:
    """The variables for a process of that Python's environment."""
    env = dict(os.environ)
    env["PATH"] = os.pathsep.join([str(pathlib.Path(executable).parent), env["PATH"]])
    paths = [str(ROOT), str(ROOT / "scripts"), env.get("PYTHONPATH")]
    env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    # uv installs no bytecode, and compiling torch anew costs each process 20 seconds.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    return env


def uv(*arguments: str | os.PathLike[str]) -> None:
    _check(_uv_program(), "--quiet", *arguments)


def _pin(distribution: str, release: str | None) -> str:
    return f"{distribution}=={version(distribution, release)}"


def version(distribution: str, release: str | None) -> str:
    """A short name means the tested version: 2.8 is 2.8.0, and 0.7.3 its nightly."""
    if distribution not in CHOOSABLE:
        raise ToolError(f"{distribution!r} is none of {', '.join(CHOOSABLE)}")
    upstream = _UPSTREAMS.get(distribution)
    release = release or _UPSTREAMS[distribution].stable
    if not re.fullmatch(r"\d+\.\d+(\.\d+((\.dev|a|b|rc)\d+)?)?", release):
        raise ToolError(f"{release!r} is not a release of {distribution}, such as 2.8")
    tested = [
        v for v in (upstream.tested if upstream else ()) if v.startswith(f"{release}.")
    ]
    return tested[0] if tested else release + ".0" * (2 - release.count("."))


def _uv_program() -> str | pathlib.Path:
    if found := shutil.which("uv"):
        return found
    folder = CACHE / "uv"
    if not shutil.which("uv", path=folder / _BIN):
        _check(sys.executable, "-m", "venv", folder)
        _check(folder / _BIN / "python", "-m", "pip", "install", "--quiet", "uv")
    return folder / _BIN / "uv"


def _check(*command: str | os.PathLike[str]) -> None:
    if subprocess.call(command, cwd=ROOT):
        raise ToolError(f"this failed: {' '.join(map(str, command))}")
