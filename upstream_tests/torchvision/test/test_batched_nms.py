import torch
from torchvision import ops


class Filter(torch.nn.Module):
    def forward(self, boxes, scores, labels):
        keep = scores > 0.5
        return ops.batched_nms(boxes[keep], scores[keep], labels[keep], 0.3)


def sample(count, top):
    corners = torch.rand(count, 2) * 10
    boxes = torch.cat([corners, corners + 5], 1)
    return boxes, torch.rand(count) * top, torch.randint(3, (count,))


def test_export_with_a_count_that_depends_on_data():
    torch.manual_seed(0)
    program = torch.onnx.export(
        Filter().eval(),
        sample(8, 1),
        dynamic_shapes=[{0: "count"}] * 3,
        dynamo=True,
        verbose=False,
    )
    for inputs in (sample(40, 1), sample(5, 0.4)):
        torch.testing.assert_close(program(*inputs)[0], Filter()(*inputs))
