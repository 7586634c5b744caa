import pytest
import torch
from torchvision.models import detection
from torchvision.models.detection import anchor_utils, ssd
from torchvision.ops import MultiScaleRoIAlign


class Backbone(torch.nn.Conv2d):
    def forward(self, x):
        features = super().forward(x)
        return {"0": features, "1": features[:, :, ::2, ::2]}


def faster_rcnn():
    return detection.FasterRCNN(
        Backbone(3, 8, 8, 8),
        num_classes=3,
        min_size=64,
        max_size=96,
        rpn_anchor_generator=anchor_utils.AnchorGenerator(((16,), (32,)), ((1.0,),) * 2),
        rpn_post_nms_top_n_test=8,
        box_roi_pool=MultiScaleRoIAlign(["0", "1"], 2, 2, canonical_scale=32),
    )


def single_shot():
    backbone = Backbone(3, 8, 8, 8)
    backbone.out_channels = [8, 8]
    anchors = anchor_utils.DefaultBoxGenerator([[2], [2]])
    return ssd.SSD(backbone, anchors, (64, 64), 3, score_thresh=0.5, topk_candidates=20)


@pytest.mark.parametrize("build", [faster_rcnn, single_shot])
def test_export_is_right_on_other_images(build):
    torch.manual_seed(0)
    model = build().eval()
    program = torch.onnx.export(model, ([torch.rand(3, 64, 64)],), dynamo=True, verbose=False)
    # No score passes a threshold on an image of NaN
    for image, found in [(torch.rand(3, 64, 64), True), (torch.full((3, 64, 64), torch.nan), False)]:
        expected = list(model([image])[0].values())
        assert bool(len(expected[0])) == found
        torch.testing.assert_close(list(program([image])), expected, rtol=1e-3, atol=1e-3)
