"""The part that runs at start-up. It imports nothing that Python has not loaded."""

import sys

from torch_onnx_overlay import _settings, _upstreams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

_PACKAGES = frozenset(upstream.package for upstream in _upstreams.ALL)


class Finder:
    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> "ModuleSpec | None":
        if name.partition(".")[0] not in _PACKAGES:
            return None
        from torch_onnx_overlay import _loading

        return _loading.find_spec(name)


def install() -> None:
    # In a virtual environment, `site` can run a .pth file twice.
    if _settings.enabled() and not any(isinstance(f, Finder) for f in sys.meta_path):
        sys.meta_path.insert(0, Finder())
