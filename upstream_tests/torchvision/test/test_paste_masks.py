import torch
from torchvision.models.detection import roi_heads


class Paste(torch.nn.Module):
    def forward(self, masks, boxes, keep):
        return roi_heads.paste_masks_in_image(masks[keep], boxes[keep], (20, 30))


def test_export_pastes_any_number_of_masks():
    torch.manual_seed(0)
    masks = torch.rand(4, 1, 6, 6)
    boxes = torch.tensor([[0, 0, 30, 20], [3.5, 2.2, 5.1, 17], [9, 9, 9.1, 9.1], [22, 11, 30, 20]])
    example = (masks, boxes, torch.tensor([True, False, True, False]))
    program = torch.onnx.export(Paste().eval(), example, dynamo=True, verbose=False)
    for keep in (torch.ones(4).bool(), torch.zeros(4).bool()):
        torch.testing.assert_close(program(masks, boxes, keep)[0], Paste()(masks, boxes, keep))
