"""Models of real size with random weights, for the benchmark and the demo.

A library is imported only for its own models: the benchmark times imports too.
"""

from __future__ import annotations

from typing import Any

import torch

from .inputs import Signature, Subject

_NARROW: dict[str, object] = {
    "hidden_size": 256,
    "intermediate_size": 688,
    "num_attention_heads": 8,
    "num_key_value_heads": 4,
    "vocab_size": 1000,
    "use_cache": False,
}
_TEXT: dict[str, dict[str, object]] = {
    "bert": {},
    "roberta": {},
    "mpnet": {},
    "modernbert": {},
    "gpt2": {"use_cache": False},
    "llama": _NARROW,
    "qwen2": _NARROW,
    "llama1b": {
        "model_type": "llama",
        "hidden_size": 2048,
        "intermediate_size": 8192,
        "num_hidden_layers": 16,
        "num_key_value_heads": 8,
        "use_cache": False,
    },
}
_VISION: dict[str, dict[str, object]] = {
    "swin": {},
    "beit": {"use_relative_position_bias": True},
    "vit": {},
}
_ONE_IMAGE = Signature({"image": (1, 3, 224, 224)}, {})


class _Text(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        return self.model(input_ids=input_ids, attention_mask=attention_mask)[0]


def build(name: str) -> Subject:
    """A name is a family. A text model may add `-<number of layers>`, then `-bf16`."""
    torch.manual_seed(0)
    family, _, layers = name.removesuffix("-bf16").partition("-")
    if family == "tiny":
        model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.ReLU())
        return Subject(model.eval(), Signature({"x": ("batch", 8)}, {}))
    if family in _TEXT:
        depth = {"num_hidden_layers": int(layers)} if layers else {}
        dtype = torch.bfloat16 if name.endswith("-bf16") else torch.float32
        model = _Text(_from_transformers(family, _TEXT[family] | depth, dtype))
        shapes = dict.fromkeys(("input_ids", "attention_mask"), ("batch", "length"))
        return Subject(model.eval(), Signature(shapes, {"length": (16, 1, 40)}))
    if family in _VISION:
        return Subject(_from_transformers(family, _VISION[family]), _ONE_IMAGE)

    import torchvision

    model = torchvision.models.get_model(family).eval()
    if family == "swin_t":
        # Stock torch cannot export it while its attention masks require grad.
        return Subject(model.requires_grad_(False), _ONE_IMAGE)
    return Subject(model, Signature({"image": ("batch", 3, 224, 224)}, {}))


def _from_transformers(
    family: str, settings: dict[str, object], dtype: torch.dtype = torch.float32
) -> torch.nn.Module:
    import transformers

    config = transformers.AutoConfig.for_model(**{"model_type": family, **settings})
    model = transformers.AutoModel.from_config(config, dtype=dtype).eval()
    for key, weight in model.named_parameters():
        # These start at zero, where a graph that ignored them would pass.
        if "relative_position_bias_table" in key:
            torch.nn.init.normal_(weight, std=0.5)
    return model
