# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

import torch
import torchvision


class TorchLibe2eTest(unittest.TestCase):
    def test_roi_pool_takes_the_arguments_of_the_operator(self):
        class Model(torch.nn.Module):
            def forward(self, x, boxes):
                return torchvision.ops.roi_pool(x, boxes, (2, 3), 0.5)

        x = torch.randn(2, 3, 8, 8)
        boxes = torch.tensor([[0.0, 2, 2, 10, 12], [1, 0, 3, 15, 9], [1, 4, 4, 30, 5]])
        onnx_program = torch.onnx.export(
            Model().eval(),
            (x, boxes[:2]),
            dynamic_shapes=(None, {0: "boxes"}),
            dynamo=True,
            verbose=False,
        )
        torch.testing.assert_close(onnx_program(x, boxes)[0], Model()(x, boxes))


if __name__ == "__main__":
    unittest.main()
