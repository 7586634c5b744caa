"""What the user's variables ask for, and where the patches are. Read at start-up."""

import os

PACKAGE = os.path.dirname(__file__)
PATCHED_SUFFIX = ".overlay.py"


def enabled() -> bool:
    value = os.environ.get("TORCH_ONNX_OVERLAY", "")
    return value.strip().lower() not in ("0", "false", "no", "off")


def skipped_names() -> list[str]:
    return os.environ.get("TORCH_ONNX_OVERLAY_SKIP", "").replace(",", " ").split()


def patches_folder() -> str:
    """A wheel has the patches inside the package, and a checkout at its root."""
    inside = os.path.join(PACKAGE, "patches")
    root = os.path.dirname(os.path.dirname(PACKAGE))
    return inside if os.path.isdir(inside) else os.path.join(root, "patches")
