"""The part that runs at start-up. It imports nothing that Python has not loaded."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

# Patches can reach these packages only, which keeps `import torch` free of any cost.
PACKAGES = {"pytorch": "torch.onnx", "onnxscript": "onnxscript"}
_PREFIXES = tuple(PACKAGES.values())
PATCHED_SUFFIX = ".overlay.py"


class Finder:
    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> "ModuleSpec | None":
        if not name.startswith(_PREFIXES):
            return None
        from torch_onnx_overlay import _loading

        return _loading.find_spec(name)


def enabled() -> bool:
    value = os.environ.get("TORCH_ONNX_OVERLAY", "")
    return value.strip().lower() not in ("0", "false", "no", "off")


def install() -> None:
    # In a virtual environment, `site` can run a .pth file twice.
    if enabled() and not any(isinstance(f, Finder) for f in sys.meta_path):
        sys.meta_path.insert(0, Finder())
