"""The projects that the overlay patches. To add one, add it to `ALL`.

Every process imports this at start-up, so it imports nothing that Python has not.
"""

import os
import sys


class Upstream:
    def __init__(
        self,
        name: str,
        *,
        distribution: str,
        repository: str,
        folder: str,
        precision: int,
        tested: str,
    ) -> None:
        # The name of its series, a folder of patches/.
        self.name = name
        self.distribution = distribution
        self.repository = f"https://github.com/{repository}"
        # Where its repository keeps the package. Patches name files by such paths.
        self.folder = folder
        self.package = folder.rpartition("/")[2]
        # How many numbers name a release: with two, torch 2.9.1 counts as 2.9.
        self.precision = precision
        # Oldest first. The last may be a pre-release.
        self.tested = tested.split()

    @property
    def stable(self) -> str:
        """The newest tested version that is not a pre-release."""
        return [v for v in self.tested if v.replace(".", "").isdigit()][-1]

    def owns(self, path: str) -> bool:
        """Whether the path is one of its modules. Tests may lie beside them."""
        is_module = path.endswith(".py") and not path.endswith("_test.py")
        return is_module and path.startswith(f"{self.folder}/")

    def installed_path(self, path: str) -> str:
        """The path of a module in an installation, given that in the repository."""
        return self.package + path.removeprefix(self.folder)

    def locate(self) -> "str | None":
        """The folder that holds the installed package, found without importing it."""
        for finder in sys.meta_path:
            is_ours = type(finder).__module__.startswith("torch_onnx_overlay.")
            find_spec = None if is_ours else getattr(finder, "find_spec", None)
            if find_spec and (spec := find_spec(self.package, None)):
                return spec.origin and os.path.dirname(os.path.dirname(spec.origin))
        return None


ONNX_IR = Upstream(
    "onnx-ir",
    distribution="onnx-ir",
    repository="onnx/ir-py",
    folder="src/onnx_ir",
    precision=2,
    tested="0.1.16 0.2.1 1.0.0 1.1.0 1.2.0",
)
ONNXSCRIPT = Upstream(
    "onnxscript",
    distribution="onnxscript",
    repository="microsoft/onnxscript",
    folder="onnxscript",
    precision=3,
    tested="0.7.2 0.7.3.dev20261007",
)
PYTORCH = Upstream(
    "pytorch",
    distribution="torch",
    repository="pytorch/pytorch",
    folder="torch",
    precision=2,
    tested="2.8.0 2.9.0 2.10.0 2.11.0 2.12.0 2.13.0 2.14.0 2.15.0 2.16.0",
)
TORCHVISION = Upstream(
    "torchvision",
    distribution="torchvision",
    repository="pytorch/vision",
    folder="torchvision",
    precision=2,
    tested="0.23.0 0.24.0 0.25.0 0.26.0 0.27.0 0.28.0 0.29.2",
)
# Each depends on those before it, and its patches may need theirs.
ALL = (ONNX_IR, ONNXSCRIPT, PYTORCH, TORCHVISION)


def owner(path: str) -> "Upstream | None":
    return next((upstream for upstream in ALL if upstream.owns(path)), None)
