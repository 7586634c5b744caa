"""Many architectures: tiny, with weights that all matter, or from a checkpoint."""

from __future__ import annotations

import fnmatch
from typing import Any

import torch
import transformers

from . import inputs, libraries, listed
from .detectors import DETECTORS, Detector
from .libraries import Timm, Torchvision, Transformers


def _text(model_type: str, **settings: Any) -> Transformers:
    return Transformers(model_type, inputs.text, settings)


def _decoder(model_type: str, **settings: Any) -> Transformers:
    return Transformers(model_type, inputs.text, settings, "AutoModelForCausalLM")


def _seq2seq(model_type: str, **settings: Any) -> Transformers:
    return Transformers(model_type, inputs.text_to_text, settings)


def _image(model_type: str, **settings: Any) -> Transformers:
    return Transformers(model_type, inputs.image, settings)


def _any_image(model_type: str, **settings: Any) -> Transformers:
    return Transformers(model_type, inputs.any_image, settings)


def _waveform(model_type: str) -> Transformers:
    settings = {
        "conv_dim": (16, 16),
        "conv_kernel": (10, 8),
        "conv_stride": (8, 8),
        "num_conv_pos_embeddings": 8,
        "num_conv_pos_embedding_groups": 2,
    }
    return Transformers(model_type, inputs.waveform, settings)


def _timm(name: str, size: int | None, **settings: Any) -> Timm:
    return Timm(name, size, settings)


def _timm_vit(name: str, **settings: Any) -> Timm:
    tiny = {"patch_size": 8, "embed_dim": 32, "depth": 1, "num_heads": 4}
    return _timm(name, 32, img_size=32, **tiny | settings)


_LOCAL_THEN_GLOBAL = {
    "num_hidden_layers": 2,
    "layer_types": ["sliding_attention", "full_attention"],
}
_SWIN = {"patch_size": 4, "embed_dim": 16, "depths": [2], "num_heads": [2]}
_STAGES = {"hidden_sizes": [16, 32], "depths": [1, 1]}
_BACKBONE = libraries.tiny_config(
    "rt_detr_resnet",
    embedding_size=16,
    hidden_sizes=[16, 16, 16],
    depths=[1, 1, 1],
    out_indices=[2, 3],
    layer_type="basic",
)

ARCHITECTURES: dict[str, Transformers | Timm | Torchvision | Detector] = {
    # Text encoders
    "albert": _text("albert"),
    "bert": _text("bert"),
    "convbert": _text("convbert"),
    "deberta-v2": _text(
        "deberta-v2",
        relative_attention=True,
        position_buckets=8,
        pos_att_type=["p2c", "c2p"],
    ),
    "distilbert": _text("distilbert"),
    "electra": _text("electra"),
    "longformer": _text("longformer", attention_window=4),
    "modernbert": _text("modernbert", local_attention=8, **_LOCAL_THEN_GLOBAL),
    "mpnet": _text("mpnet"),
    "roberta": _text("roberta"),
    "roformer": _text("roformer"),
    "xlm-roberta": _text("xlm-roberta"),
    "xlnet": _text("xlnet", use_mems_eval=False),
    # Decoders
    "bloom": _decoder("bloom"),
    "falcon": _decoder("falcon"),
    "gemma2": _decoder("gemma2", sliding_window=4, **_LOCAL_THEN_GLOBAL),
    "gemma3": _decoder("gemma3_text", sliding_window=4, **_LOCAL_THEN_GLOBAL),
    "gpt2": _decoder("gpt2"),
    "gpt2-cache": _decoder("gpt2", use_cache=True),
    "gpt-neox": _decoder("gpt_neox"),
    "gptj": _decoder("gptj", rotary_dim=4),
    "llama": _decoder("llama"),
    "llama-cache": _decoder("llama", use_cache=True),
    "mamba": _decoder("mamba", state_size=4, intermediate_size=64),
    "mistral": _decoder("mistral", sliding_window=16),
    "opt": _decoder("opt"),
    "phi3": _decoder("phi3"),
    "qwen2": _decoder("qwen2"),
    "qwen3": _decoder("qwen3"),
    # Mixtures of experts
    "mixtral": _decoder("mixtral"),
    "olmoe": _decoder("olmoe"),
    "qwen3-moe": _decoder("qwen3_moe"),
    # Encoder-decoders
    "bart": _seq2seq("bart"),
    # Its table of positions grows with the input, and the large case outgrows it.
    "m2m-100": _seq2seq("m2m_100", max_position_embeddings=16),
    "marian": _seq2seq("marian", decoder_vocab_size=100),
    "pegasus": _seq2seq("pegasus"),
    "t5": _seq2seq("t5"),
    # Vision
    "beit": _image("beit", use_relative_position_bias=True),
    "convnext": _any_image("convnext", num_stages=2, patch_size=4, **_STAGES),
    "data2vec-vision": _image("data2vec-vision", use_relative_position_bias=True),
    "deit": _image("deit"),
    "dinov2": _image("dinov2"),
    "poolformer": _any_image("poolformer", num_encoder_blocks=2, **_STAGES),
    "resnet": _any_image("resnet", **_STAGES),
    "rt-detr": _image(
        "rt_detr",
        image_size=64,
        backbone_config=_BACKBONE,
        encoder_hidden_dim=32,
        encoder_in_channels=[16, 16],
        decoder_in_channels=[32, 32],
        feat_strides=[8, 16],
        encode_proj_layers=[1],
        num_feature_levels=2,
        num_queries=5,
    ),
    "segformer": _any_image(
        "segformer",
        num_encoder_blocks=2,
        num_attention_heads=[1, 2],
        sr_ratios=[2, 1],
        **_STAGES,
    ),
    "swin": _image("swin", window_size=4, **_SWIN),
    "swinv2": _image("swinv2", window_size=4, **_SWIN),
    "vit": _image("vit"),
    "timm-beit": _timm_vit("beit_base_patch16_224"),
    "timm-convnext": _timm("test_convnext", None, depths=(1, 1, 1, 1)),
    "timm-efficientnet": _timm("test_efficientnet", None),
    "timm-eva02": _timm_vit("eva02_tiny_patch14_224"),
    "timm-nfnet": _timm("test_nfnet", 64),
    "timm-swin": _timm(
        "swin_tiny_patch4_window7_224", 32, img_size=32, window_size=4, **_SWIN
    ),
    "timm-vit": _timm_vit("vit_tiny_patch16_224"),
    "timm-vit-relpos": _timm_vit("vit_relpos_small_patch16_224"),
    "torchvision-densenet": Torchvision(
        lambda models: models.DenseNet(8, (1, 1), 8, num_classes=10), None
    ),
    "torchvision-mobilenet-v2": Torchvision(
        lambda models: models.MobileNetV2(10, 0.5, [[1, 16, 1, 1], [4, 24, 2, 2]]), None
    ),
    "torchvision-shufflenet-v2": Torchvision(
        lambda models: models.ShuffleNetV2([2, 1, 1], [8, 16, 16, 16, 32], 10), 64
    ),
    "torchvision-swin": Torchvision(
        lambda models: models.SwinTransformer([4, 4], 16, [2], [2], [4, 4]), 32
    ),
    "torchvision-vit": Torchvision(
        lambda models: models.VisionTransformer(32, 8, 1, 4, 32, 48), 32
    ),
    **DETECTORS,
    # Audio
    "ast": Transformers(
        "audio-spectrogram-transformer",
        inputs.spectrogram,
        {"max_length": 40, "num_mel_bins": 20},
    ),
    "hubert": _waveform("hubert"),
    "wav2vec2": _waveform("wav2vec2"),
    "wavlm": _waveform("wavlm"),
    "whisper": Transformers(
        "whisper",
        inputs.speech_to_text,
        {"num_mel_bins": 8, "max_source_positions": 15},
    ),
    # Multimodal
    "clip": Transformers("clip", inputs.image_and_text),
    "siglip": Transformers("siglip", inputs.image_and_text),
    "trocr": Transformers(
        "vision-encoder-decoder",
        inputs.image_to_text,
        {
            "encoder": libraries.tiny_config("vit").to_dict(),
            "decoder": libraries.tiny_config("trocr").to_dict(),
        },
        "AutoModelForImageTextToText",
    ),
}

# For a checkpoint whose architecture is not listed above, by its main input.
_SIGNATURES = {"input_ids": inputs.text, "pixel_values": inputs.image}


def matching(pattern: str) -> list[str]:
    """The models that a name stands for. Only those with a colon take wildcards."""
    if "/" in pattern or pattern in ARCHITECTURES:
        return [pattern]
    if ":" not in pattern:
        known = " ".join(ARCHITECTURES)
        raise ValueError(f"no architecture is named {pattern}; there are: {known}")
    if not (names := fnmatch.filter(listed.names(), pattern)):
        raise ValueError(f"no table lists {pattern}; try causal:llama or 'timm:*'")
    return names


def build(name: str) -> inputs.Subject:
    """Build an architecture, or load a checkpoint if the name has a slash."""
    matching(name)
    torch.manual_seed(0)
    if "/" not in name:
        return listed.build(name) if ":" in name else ARCHITECTURES[name].build()
    if name.startswith("timm/"):
        return Timm.load(name)
    config = transformers.AutoConfig.from_pretrained(name)
    for entry in ARCHITECTURES.values():
        if isinstance(entry, Transformers) and entry.model_type == config.model_type:
            return entry.load(name)
    main_input = transformers.MODEL_MAPPING[type(config)].main_input_name
    if main_input not in _SIGNATURES:
        raise ValueError(f"the sweep has no inputs for a {config.model_type} model")
    signature = _SIGNATURES[main_input]
    if config.is_encoder_decoder and signature is inputs.text:
        signature = inputs.text_to_text
    return Transformers(config.model_type, signature).load(name)
