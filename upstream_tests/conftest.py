"""Applies to our regression tests and to upstream's suites alike.

torch is imported late, because the process that only directs xdist does not need it.
"""

import gc
import random

import pytest


def pytest_collectstart(collector):
    # pytest would otherwise import our folders of tests under these names.
    import onnxscript  # noqa: F401

    if collector.nodeid.startswith("torchvision"):
        import torchvision  # noqa: F401

    from upstream_tests.harness import bridges

    bridges.add_hardware_classification()
    if collector.nodeid.endswith("/test_dynamic_shapes.py"):
        bridges.add_hint_int()


def pytest_collection_finish():
    # Or each full collection walks all that the imports have built.
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _same_conditions_in_both_modes(request, monkeypatch, tmp_path):
    import numpy as np
    import torch

    from upstream_tests.harness import bridges

    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(0)
    # Some tests write into the working folder, and both modes run at once.
    monkeypatch.chdir(tmp_path)
    if request.node.nodeid.startswith("suites/"):
        monkeypatch.setattr(torch.onnx, "export", bridges.without_retired_arguments())
