"""Stand-ins for torch and onnxscript, so that a test's process starts at once."""

import difflib
import os
import pathlib
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
CORE = "torch/onnx/_core.py"
OTHER = "torch/onnx/_other.py"
SOURCE = "".join(
    f'def {name}():\n    """Answers for {name}."""\n    return "stock"\n\n\n'
    for name in ("first", "second", "third", "last")
)


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8", newline="")


def install(folder, name, version, source=SOURCE):
    name = name.replace("-", "_")
    files = {
        f"{name}-{version}.dist-info/METADATA": f"Name: {name}\nVersion: {version}\n"
    }
    if name != "torch":
        files[f"{name}/__init__.py"] = source
    else:
        files |= {
            "torch/__init__.py": "from torch import onnx\nmanual_seed = int\n",
            "torch/testing/_internal/common_utils.py": "",
            "torch/onnx/__init__.py": "def export():\n"
            "    from torch.onnx._internal.exporter import _compat\n",
            "torch/onnx/_internal/exporter/_compat.py": "",
            CORE: source,
            OTHER: source,
        }
    write(folder, files)


def edited(function, statement='return "patched"', source=SOURCE):
    old = f'{function}."""\n    return "stock"'
    assert old in source
    return source.replace(old, f'{function}."""\n    {statement}')


def diff(path, new, old=SOURCE):
    lines = difflib.unified_diff(
        (old or "").splitlines(keepends=True),
        new.splitlines(keepends=True),
        "/dev/null" if old is None else f"a/{path}",
        f"b/{path}",
    )
    mode = "new file mode 100644\n" if old is None else ""
    return f"diff --git a/{path} b/{path}\n{mode}{''.join(lines)}"


def patch(*diffs, trailers="Releases: >=2.8"):
    return (
        f"From {'0' * 40} Mon Sep 17 00:00:00 2001\nFrom: Toy <toy@example.invalid>\n"
        "Date: Fri, 01 Jan 2027 00:00:00 +0000\nSubject: [PATCH] [ONNX] Mend it\n\n"
        f"It gives the stock answer.\n\n{trailers}\n\n{''.join(diffs)}"
    )


def write_series(folder, patches, series="pytorch"):
    for name in ("onnx-ir", "onnxscript", "pytorch", "torchvision"):
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "series").touch()
    files = {f"{name}.patch": text for name, text in patches.items()}
    write(folder / series, files | {"series": "".join(f"{name}\n" for name in files)})


def python(*arguments, path=(), cwd=None, executable=sys.executable, **variables):
    ours = ("TORCH_ONNX_OVERLAY", "PYTEST_", "PYTHONDONTWRITE", "GIT_")
    env = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    env |= {"PYTHONPATH": os.pathsep.join(map(str, path)), **variables}
    return subprocess.run(
        [executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True
    )


def git(folder, *arguments):
    identity = ["-c", "user.name=Toy", "-c", "user.email=toy@example.invalid"]
    env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.check_output(command, env=env, text=True)


def repository(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")
    return folder


def snapshot(folder):
    files = (f for f in folder.rglob("*") if f.is_file())
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in files}
