import torch
from torchvision.models.detection.transform import GeneralizedRCNNTransform
from torchvision.ops import MultiScaleRoIAlign


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.transform = GeneralizedRCNNTransform(64, 96, [0.5] * 3, [0.2] * 3)
        self.pool = MultiScaleRoIAlign(["0"], 2, 2)

    def forward(self, image, boxes):
        images, _ = self.transform([image])
        features = {"0": torch.nn.functional.avg_pool2d(images.tensors, 4)}
        return images.tensors, self.pool(features, [boxes], images.image_sizes)


def test_export_takes_other_image_sizes():
    torch.manual_seed(0)
    model, boxes = Model().eval(), torch.tensor([[2.0, 3, 20, 25]])
    program = torch.onnx.export(
        model,
        (torch.rand(3, 64, 80), boxes),
        dynamic_shapes=({1: "height", 2: "width"}, None),
        dynamo=True,
        verbose=False,
    )
    for height, width in [(64, 80), *torch.randint(30, 150, (40, 2)).tolist()]:
        image = torch.rand(3, height, width)
        torch.testing.assert_close(program(image, boxes), model(image, boxes), rtol=1e-3, atol=1e-3)
