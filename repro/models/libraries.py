"""Build a model to export: tiny with random weights, or from a real checkpoint."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import timm
import torch
import torchvision
import transformers

from . import inputs
from .inputs import Subject

# Each setting under all the names that configs give it.
_TINY = {
    "hidden_size n_embd d_model dim embed_dim embedding_size word_embed_proj_dim": 32,
    "intermediate_size hidden_dim n_inner d_ff d_inner ffn_dim encoder_ffn_dim": 48,
    "decoder_ffn_dim moe_intermediate_size shared_expert_intermediate_size": 48,
    "num_hidden_layers n_layer n_layers num_layers num_decoder_layers": 1,
    "encoder_layers decoder_layers": 1,
    "num_attention_heads n_head n_heads num_heads": 4,
    "encoder_attention_heads decoder_attention_heads": 4,
    "num_key_value_heads num_experts_per_tok": 2,
    "head_dim d_kv": 8,
    "num_experts num_local_experts": 4,
    "vocab_size": 100,
    "pad_token_id": 1,
    "bos_token_id eos_token_id cls_token_id sep_token_id decoder_start_token_id": 2,
    "image_size": 32,
    "patch_size": 8,
    "use_cache": False,
}


def _tiny_settings(config_class: Any, overrides: Mapping[str, Any]) -> dict[str, Any]:
    defaults = config_class().to_dict()
    settings: dict[str, Any] = {
        name: value
        for names, value in _TINY.items()
        for name in names.split()
        if name in defaults
    }
    for name, sub_class in config_class.sub_configs.items():
        if sub_class is not transformers.AutoConfig:
            settings[name] = _tiny_settings(sub_class, {})
    return settings | dict(overrides)


def tiny_config(model_type: str, **overrides: Any) -> Any:
    config_class = transformers.CONFIG_MAPPING[model_type]
    return config_class(**_tiny_settings(config_class, overrides))


@dataclasses.dataclass(frozen=True)
class Transformers:
    model_type: str
    signature: Callable[[Any], inputs.Signature]
    settings: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    auto_class: str = "AutoModel"

    def build(self) -> Subject:
        config = tiny_config(self.model_type, **self.settings)
        model = getattr(transformers, self.auto_class).from_config(config)
        return randomised(Subject(model, self.signature(config)))

    def load(self, checkpoint: str) -> Subject:
        auto_class = getattr(transformers, self.auto_class)
        model = auto_class.from_pretrained(checkpoint, dtype=torch.float32)
        for module in model.modules():
            if hasattr(getattr(module, "config", None), "use_cache"):
                module.config.use_cache = False
        return Subject(model.eval(), self.signature(model.config))


@dataclasses.dataclass(frozen=True)
class Timm:
    name: str
    size: int | None  # None for a model that takes any height and width
    settings: Mapping[str, Any]

    def build(self) -> Subject:
        model = timm.create_model(self.name, num_classes=10, **self.settings)
        return randomised(Subject(model, _pixels(self.size)))

    @staticmethod
    def load(checkpoint: str) -> Subject:
        model = timm.create_model(f"hf-hub:{checkpoint}", pretrained=True)
        return Subject(model.eval(), _pixels(model.pretrained_cfg["input_size"][-1]))


@dataclasses.dataclass(frozen=True)
class Torchvision:
    make: Callable[[Any], torch.nn.Module]  # given torchvision.models
    size: int | None

    def build(self) -> Subject:
        return randomised(Subject(self.make(torchvision.models), _pixels(self.size)))


def _pixels(size: int | None) -> inputs.Signature:
    return inputs.any_image(name="x") if size is None else inputs.pixels(size, "x")


@torch.no_grad()
def randomised(subject: Subject) -> Subject:
    """Make every weight matter.

    Libraries start position tables and layer scales at zero, and the rest so small
    that attention is uniform. A wrong graph would then give the right answer.
    """
    model = subject.model.eval()
    for weight in model.parameters():
        if weight.ndim < 2:
            scale = 0.2
        else:  # a leading 1 marks a table that is broadcast, and not a kernel
            scale = (weight[0].numel() if len(weight) > 1 else weight.shape[-1]) ** -0.5
        weight.add_(torch.randn_like(weight), alpha=scale)
    # Without fitted statistics, a deep network's signal vanishes or explodes.
    norms = [
        m
        for m in model.modules()
        if isinstance(m, torch.nn.BatchNorm1d | torch.nn.BatchNorm2d)
    ]
    if norms:
        for norm in norms:
            norm.train().momentum = 1.0
        model(**subject.signature.example(batch=16))
    model.eval()
    return subject
