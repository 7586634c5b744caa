import pytest
import torch

from torch_onnx_overlay import conformance
from torch_onnx_overlay.conformance import _objects

pytestmark = pytest.mark.skipif(
    not _objects._exporter(), reason="this exporter takes no objects"
)


class Cache:
    def __init__(self, keys):
        # Of the two equal sizes, only the tensor is an output.
        self.size, self.limit = 50, torch.tensor(50)
        self.seen, self.keys, self.scale = len(keys), keys, 0.5


class Step(torch.nn.Module):
    stride = 1

    def forward(self, x, mask, cache):
        new = x * (torch.arange(x.shape[0]) + cache.seen) * cache.scale
        cache.seen += self.stride * x.shape[0]
        cache.keys = torch.cat([cache.keys, new])
        return cache.keys * mask, cache


SHAPES = {
    "x": {0: "new"},
    "mask": {0: "past + new"},
    "cache": {"limit": None, "seen": "past", "keys": {0: "past"}},
}


@pytest.mark.parametrize(
    "names", [{}, {"input_names": ["a", "b"], "output_names": ["c", "d", "e", "f"]}]
)
def test_an_object_is_recorded_resized_and_checked(tmp_path, names):
    model, cache = Step().eval(), Cache(torch.randn(4))
    args = torch.randn(3), torch.randn(7), cache
    record, path = tmp_path / "record", tmp_path / "model.onnx"
    cases = conformance.record(model, args, record, dynamic_shapes=SHAPES)
    assert {"new=1", "past=8"} <= {*cases}
    assert (cache.seen, len(cache.keys)) == (4, 4)

    torch.onnx.export(model, args, path, dynamic_shapes=SHAPES, verbose=False, **names)
    assert [case.problems for case in conformance.check(path, record).cases] == [
        ()
    ] * len(cases)

    model.stride = 2  # only the count that comes out differs
    conformance.record(model, args, record, dynamic_shapes=SHAPES)
    assert not any(case.passed for case in conformance.check(path, record).cases)
