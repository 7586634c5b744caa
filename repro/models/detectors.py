"""torchvision's detectors, tiny, with their own resizing and post-processing."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable

import torch
from torch import nn
from torchvision import ops
from torchvision.models import detection
from torchvision.models.detection import anchor_utils, keypoint_rcnn, mask_rcnn, ssd

from . import inputs, libraries

_WIDTH = 32
_LEVELS = ["0", "1"]
_SIZES = {"num_classes": 3, "min_size": 64, "max_size": 96}


class _Backbone(nn.Module):
    def __init__(self, out_channels: int | list[int] = _WIDTH) -> None:
        super().__init__()
        self.out_channels = out_channels
        self.fine = nn.Conv2d(3, _WIDTH, 8, 8)
        self.coarse = nn.Conv2d(_WIDTH, _WIDTH, 2, 2)

    def forward(self, x: torch.Tensor) -> dict[str, torch.Tensor]:
        fine = self.fine(x).tanh()
        return dict(zip(_LEVELS, (fine, self.coarse(fine)), strict=True))


class _OneImage(nn.Module):
    """A detector loops over its list of images, so there is no batch axis."""

    def __init__(self, detector: nn.Module) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, image: torch.Tensor) -> dict[str, torch.Tensor]:
        return self.detector([image])[0]


@dataclasses.dataclass(frozen=True)
class Detector:
    make: Callable[[], nn.Module]

    def build(self) -> inputs.Subject:
        shapes: dict[str, inputs.Shape] = {"image": (3, "height", "width")}
        signature = inputs.Signature(shapes, inputs.any_image().sizes)
        return libraries.randomised(inputs.Subject(_OneImage(self.make()), signature))


def _anchors() -> nn.Module:
    return anchor_utils.AnchorGenerator(((16,), (32,)), ((1.0,),) * 2)


def _pool(size: int) -> nn.Module:
    return ops.MultiScaleRoIAlign(_LEVELS, size, 2, canonical_scale=32)


def _two_stage(kind: Callable[..., nn.Module], **parts: nn.Module) -> nn.Module:
    return kind(
        _Backbone(),
        rpn_anchor_generator=_anchors(),
        rpn_post_nms_top_n_test=12,
        box_roi_pool=_pool(2),
        box_score_thresh=0.3,
        **{**_SIZES, **parts},
    )


def _mask_rcnn() -> nn.Module:
    return _two_stage(
        detection.MaskRCNN,
        mask_roi_pool=_pool(4),
        mask_head=mask_rcnn.MaskRCNNHeads(_WIDTH, [256], 1),
    )


def _keypoint_rcnn() -> nn.Module:
    return _two_stage(
        detection.KeypointRCNN,
        keypoint_roi_pool=_pool(4),
        keypoint_head=keypoint_rcnn.KeypointRCNNHeads(_WIDTH, [512]),
    )


def _one_stage(kind: Callable[..., nn.Module], threshold: float) -> nn.Module:
    return kind(
        _Backbone(), anchor_generator=_anchors(), score_thresh=threshold, **_SIZES
    )


def _ssd() -> nn.Module:
    anchors = anchor_utils.DefaultBoxGenerator([[2], [2]])
    return ssd.SSD(_Backbone([_WIDTH] * 2), anchors, (64, 64), 3, score_thresh=0.9)


DETECTORS = {
    "torchvision-faster-rcnn": Detector(lambda: _two_stage(detection.FasterRCNN)),
    "torchvision-mask-rcnn": Detector(_mask_rcnn),
    "torchvision-keypoint-rcnn": Detector(_keypoint_rcnn),
    "torchvision-retinanet": Detector(lambda: _one_stage(detection.RetinaNet, 0.012)),
    "torchvision-fcos": Detector(lambda: _one_stage(detection.FCOS, 0.13)),
    "torchvision-ssd": Detector(_ssd),
}
