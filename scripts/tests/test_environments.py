import pytest

from overlay_tools import ROOT
from overlay_tools.running import environments

PROJECT = (ROOT / ".python-version").read_text().strip()


@pytest.mark.parametrize(
    ("releases", "python"),
    [
        ({"torch": None, "onnxscript": "0.7.3"}, PROJECT),
        ({"torch": "2.10"}, PROJECT),
        ({"torch": "2.8"}, "3.13"),
        ({"torchvision": "0.23"}, "3.13"),
        ({"torch": None, "onnxruntime": "1.23"}, "3.13"),
    ],
)
def test_an_old_release_gets_a_python_that_it_serves(releases, python):
    assert environments.python_version(releases) == python
