"""Environments for chosen releases, made with uv on demand. Standard library only."""

from __future__ import annotations

import hashlib
import os
import pathlib
import re
import shutil
import subprocess
import sys

from overlay_tools import ROOT, ToolError

NEWEST = {"torch": "2.16", "onnxscript": "0.7.2"}
CACHE = (
    pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache")
    / "torch-onnx-overlay"
)
_BIN = "Scripts" if os.name == "nt" else "bin"
# The newest torch needs Python 3.11, which uv finds or downloads.
_PYTHON = sys.executable if sys.version_info >= (3, 11) else "3.11"


def python(torch: str | None = None, onnxscript: str | None = None) -> pathlib.Path:
    """A Python with these releases, the development tools and this checkout."""
    pins = [_pin("torch", torch), _pin("onnxscript", onnxscript)]
    # Each checkout is an editable install of its own. uv shares the files.
    checkout = hashlib.sha256(bytes(ROOT)).hexdigest()[:8]
    folder = CACHE / "envs" / checkout / "-".join(pins).replace("==", "")
    executable, stamp = folder / _BIN / "python", folder / "pyproject.toml"
    project = (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != project:
        print(f"Installing {' '.join(pins)} into {folder}", file=sys.stderr)
        uv("venv", "--allow-existing", "--python", _PYTHON, folder)
        uv("pip", "install", "--python", executable, "-e", ROOT, "--group=dev", *pins)
        stamp.write_bytes(project)
    return executable


def unpacked(distribution: str, release: str) -> pathlib.Path:
    """A folder with one release and none of its dependencies, for its sources."""
    pin = _pin(distribution, release)
    folder = CACHE / "sources" / pin.replace("==", "")
    if not (stamp := folder / "complete").exists():
        print(f"Installing {pin} into {folder}", file=sys.stderr)
        uv("pip", "install", "--python", _PYTHON, "--no-deps", "-t", folder, pin)
        stamp.touch()
    return folder


def variables(
    executable: str | os.PathLike[str] = sys.executable, *, stock: bool | None = None
) -> dict[str, str]:
    """The variables for a child process. `stock` turns the overlay off, or on."""
    env = dict(os.environ)
    env["PATH"] = os.pathsep.join([str(pathlib.Path(executable).parent), env["PATH"]])
    paths = [str(ROOT), str(ROOT / "scripts"), env.get("PYTHONPATH")]
    env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    # uv installs no bytecode, and compiling torch anew costs each process 20 seconds.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    if stock is not None:
        env["TORCH_ONNX_OVERLAY"] = "0" if stock else "1"
    return env


def uv(*arguments: str | os.PathLike[str]) -> None:
    _check(_uv_program(), "--quiet", *arguments)


def _pin(distribution: str, release: str | None) -> str:
    release = release or NEWEST[distribution]
    if not re.fullmatch(r"\d+\.\d+(\.\d+)?", release):
        raise ToolError(f"{release!r} is not a release of {distribution}, such as 2.8")
    return f"{distribution}=={release}" + ".0" * (2 - release.count("."))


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
