"""The versions of the libraries that define a model."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import onnx
    import torch

# The exporter writes these keys itself, with the library-versions patch.
_METADATA_PREFIX = "pkg.torch.onnx.library_version."


def of_module(model: torch.nn.Module) -> dict[str, str]:
    """Every package with a ``__version__`` that defines a class used in the model."""
    classes = {base for module in model.modules() for base in type(module).__mro__}
    packages = {cls.__module__.partition(".")[0] for cls in classes}
    return {
        name: str(version)
        for name in sorted(packages)
        if (version := getattr(sys.modules.get(name), "__version__", None))
    }


def stamp_versions(program: torch.onnx.ONNXProgram, model: torch.nn.Module) -> None:
    """Note the versions of `model`'s libraries in an export that stock torch made."""
    for name, version in of_module(model).items():
        program.model.metadata_props[_METADATA_PREFIX + name] = version


def of_export(proto: onnx.ModelProto) -> dict[str, str]:
    versions = {
        entry.key.removeprefix(_METADATA_PREFIX): entry.value
        for entry in proto.metadata_props
        if entry.key.startswith(_METADATA_PREFIX)
    }
    if proto.producer_name == "pytorch" and proto.producer_version:
        versions["torch"] = proto.producer_version
    return versions


def differences(recorded: Mapping[str, str], exported: Mapping[str, str]) -> list[str]:
    """Describe each library that differs. A build tag, as in +cpu, is ignored."""
    return [
        f"the record was made with {name} {recorded[name]}, "
        f"but the model was exported with {name} {exported[name]}"
        for name in sorted(recorded.keys() & exported.keys())
        if recorded[name].partition("+")[0] != exported[name].partition("+")[0]
    ]
