"""The models that scripts/bench exports, with random weights and example inputs."""

from __future__ import annotations

import dataclasses
from typing import Any

import torch


@dataclasses.dataclass(frozen=True)
class Subject:
    model: torch.nn.Module
    args: tuple[torch.Tensor, ...]
    input_names: tuple[str, ...] = ("image",)
    # The names of the leading axes of every input. Without any, the shapes are static.
    axes: tuple[str, ...] = ()


class _Text(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        return self.model(input_ids=input_ids, attention_mask=attention_mask)[0]


def build(name: str) -> Subject:
    """A name is a family, and for a transformer optionally `-<number of layers>`."""
    torch.manual_seed(0)
    family, _, layers = name.partition("-")
    if family == "tiny":
        model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.ReLU())
        return Subject(model.eval(), (torch.randn(2, 8),), ("x",), ("batch",))
    if family in _TEXT_SETTINGS:
        return _text(family, {"num_hidden_layers": int(layers)} if layers else {})

    import torchvision

    model = torchvision.models.get_model(family).eval()
    if family == "swin_t":
        # Stock torch cannot export it while its attention masks require grad.
        return Subject(model.requires_grad_(False), (torch.randn(1, 3, 224, 224),))
    return Subject(model, (torch.randn(2, 3, 224, 224),), axes=("batch",))


_TEXT_SETTINGS: dict[str, dict[str, object]] = {
    "bert": {},
    "modernbert": {},
    "gpt2": {"use_cache": False},
    "llama": {
        "hidden_size": 256,
        "intermediate_size": 688,
        "num_attention_heads": 8,
        "num_key_value_heads": 4,
        "vocab_size": 1000,
        "use_cache": False,
    },
}


def _text(family: str, settings: dict[str, object]) -> Subject:
    import transformers

    config = transformers.AutoConfig.for_model(
        family, **_TEXT_SETTINGS[family], **settings
    )
    ids = torch.randint(1, 1000, (2, 16))
    return Subject(
        _Text(transformers.AutoModel.from_config(config)).eval(),
        (ids, torch.ones_like(ids)),
        ("input_ids", "attention_mask"),
        ("batch", "length"),
    )
