import torch
from torchvision.models.detection import roi_heads


class Keypoints(torch.nn.Module):
    def forward(self, maps, boxes, keep):
        return roi_heads.heatmaps_to_keypoints(maps[keep], boxes[keep])


def test_export_takes_any_number_of_boxes():
    torch.manual_seed(0)
    maps = torch.randn(4, 3, 6, 6)
    boxes = torch.tensor([[0, 0, 30, 20], [3.5, 2.2, 5.1, 17], [9, 9, 9.1, 9.1], [22, 11, 30.5, 20]])
    example = (maps, boxes, torch.tensor([True, False, True, False]))
    program = torch.onnx.export(Keypoints().eval(), example, dynamo=True, verbose=False)
    for keep in (torch.ones(4).bool(), torch.zeros(4).bool()):
        expected = Keypoints()(maps, boxes, keep)
        torch.testing.assert_close(program(maps, boxes, keep), expected, rtol=1e-4, atol=1e-4)
