import pytest
import torch
import torch.fx._pytree
from torch.utils import _pytree


@pytest.fixture(autouse=True)
def unregister_caches():
    """transformers' exporters register its cache classes, and leave them so."""
    before = set(_pytree.SUPPORTED_NODES)
    yield
    for cls in _pytree.SUPPORTED_NODES.keys() - before:
        # Output classes register once, as their module is imported, and must stay.
        if cls.__module__.startswith("transformers") and not issubclass(cls, dict):
            _pytree._deregister_pytree_node(cls)
            torch.fx._pytree.SUPPORTED_NODES.pop(cls, None)
            torch.fx._pytree.SUPPORTED_NODES_EXACT_MATCH.pop(cls, None)
