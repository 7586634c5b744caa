# Owner(s): ["module: onnx"]
"""rms_norm exports from CUDA. Fake tensors stand in for a GPU."""

from __future__ import annotations

import torch
from torch._subclasses import fake_tensor
from torch.testing._internal import common_utils


class RMSNorm(torch.nn.Module):
    def forward(self, x, weight=None):
        return torch.nn.functional.rms_norm(x, (6,), weight)


@common_utils.instantiate_parametrized_tests
class CudaRMSNormTest(common_utils.TestCase):
    hw_classification = common_utils.HardwareClassification.GENERIC

    @common_utils.parametrize("affine", [True, False])
    def test_rms_norm_matches_eager(self, affine):
        def make_inputs(batch, device="cpu"):
            x = torch.randn(batch, 6, device=device)
            return (x, torch.randn(6, device=device)) if affine else (x,)

        with fake_tensor.FakeTensorMode():
            example = make_inputs(2, "cuda")
        model = RMSNorm().eval()
        program = torch.onnx.export(
            model,
            example,
            dynamic_shapes=({0: "batch"}, None)[: len(example)],
            dynamo=True,
            verbose=False,
        )
        for size in (1, 2, 5):
            inputs = make_inputs(size)
            torch.testing.assert_close(program(*inputs)[0], model(*inputs))


if __name__ == "__main__":
    common_utils.run_tests()
