"""Shrink any model of transformers or timm, by rules that name no model."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping
from typing import Any

import torch

_DEPTH = (
    r"(\w+_)?(num_hidden_layers|n_layers?|(en|de)coder_layers)|num_layers|layers"
    r"|depth|num_blocks|num_layers_per_stack"
)
_WIDTH = (
    r"(?!moe|ffn|expert)(\w+_)?hidden_size|n_embd|d_model|emb(ed|edding)?_(dim|size)"
    r"|dim|word_embed_proj_dim|lru_width|projection_dim|output_(dim|embedding_size)"
)
# With few heads, the scores of a sparse attention's indexer tie, and topk is arbitrary.
_HEADS = r"(?!index)(\w+_)?(attention_heads|n_heads?|num_heads)"
_SHARED_HEADS = r"(\w+_)?num_(key_value|kv)_heads"
_HEAD_SIZE = r"(?!qk_|mamba)(\w+_)?head_dim|d_kv|d_head|dim_head|kv_channels"
# The most that a setting may be, by a pattern for its name.
_BOUNDS = {
    r".*(intermediate_size|ffn_dim|ffn_hidden_size).*|mlp_dim|dff|d_ff": 48,
    r"dim_ff|d_inner|moe_hidden_size|share_expert_dim|feed_forward_size": 48,
    r".*vocab_size(_per_layer_input|_base)?|.*_group_vocab": 128,
    r".*_lora_rank|.*state_size|.*d_state|max_source_positions": 16,
    r"(moe_)?num_(local_)?experts|n_routed_experts|zero_expert_num": 4,
    r"num_experts_per_tok(en)?|moe_k|moe_topk|\w+_layer_period": 2,
    r"n_groups?|topk_group|num_expert_group|\w+_layer_offset|.*sparse_step": 1,
    r"num_sparse_\w+_layers|num_self_attends_per_block|n_\w+_layers|depths": 1,
    r"num_block_repeats|stage_num_blocks|stage_numb_of_layers|n_attn_blocks": 1,
    r"first_k_dense_replace|num_dense_layers|num_kv_shared_layers|\w+_layer": 0,
    # The largest case outgrows each window.
    r"sliding_window(_size)?|attention_(window|window_size|chunk_size)": 16,
    r"local_attention|(mamba_)?chunk_size|index_topk": 16,
    r"max_position_embeddings": 512,
    r"mm_tokens_per_image": 4,
}
# Some defaults leave these for the checkpoint to give.
_REQUIRED = {"vocab_size", "head_dim", "num_experts_per_tok", "n_routed_experts"}
_LAYER_NUMBERS = r".*(_layers|_indexes|_idxs|_layer_ids|_layers_indices)"
_SPECIAL_TOKEN = r".*_token_(id|index)"


def settings(config: Mapping[str, Any], head_size: int | None) -> dict[str, Any]:
    """Shrink a config and those in it. Without `head_size`, the widths stay."""
    return _shrunk(config, head_size, {})


def _shrunk(
    config: Mapping[str, Any], head_size: int | None, tokens: dict[int, int]
) -> dict[str, Any]:
    exact = _widths(config, head_size) if head_size else {}
    new = dict(config)
    for name, value in config.items():
        if isinstance(value, dict) and ("model_type" in value or "config" in name):
            new[name] = _shrunk(value, head_size, tokens)
        elif re.fullmatch(_SPECIAL_TOKEN, name) and value is not None:
            token = value if isinstance(value, int) else value[0]
            # Inputs hold the tokens from 4 to 89.
            new[name] = (
                token if token < 4 else tokens.setdefault(token, 90 + len(tokens))
            )
        elif name == "vision_feature_layer" and value:
            new[name] = -1 if isinstance(value, int) else [-1] * len(value)
        elif name == "image_size" and head_size and isinstance(value, list | tuple):
            new[name] = _at_most(value, exact[name])
        elif name in _REQUIRED and value is None:
            new[name] = _lookup(exact | _BOUNDS, name)
        elif type(value) is int and (size := _lookup(exact, name)):
            new[name] = size
        elif (bound := _lookup(_BOUNDS, name)) is not None:
            new[name] = _at_most(value, bound)
    return new | _fewer_layers(config)


def _lookup(table: Mapping[str, int], name: str) -> int | None:
    return next((n for key, n in table.items() if re.fullmatch(key, name)), None)


def _at_most(value: Any, bound: int) -> Any:
    if isinstance(value, list | tuple):
        return [_at_most(item, bound) for item in value]
    return min(value, bound) if type(value) is int else value


def _widths(config: Mapping[str, Any], head_size: int) -> dict[str, int]:
    grouped = config.get("num_key_value_heads") != config.get("num_attention_heads")
    patch = config.get("patch_size")
    latent = "qk_rope_head_dim" in config  # a head has a rotated and a plain part
    return {
        _WIDTH: 2 * head_size,
        # A state-space layer doubles the width.
        r"mamba_(n|num)_heads" + "|num_heads" * ("expand" in config): 4,
        r"mamba_(d_head|head_dim)": head_size,
        "mamba_d_ssm": 4 * head_size,
        _SHARED_HEADS: 1 if grouped else 2,
        r"linear_num_\w+_heads|" + _HEADS: 2,
        "qk_head_dim": 2 * head_size,
        r"qk_\w+_head_dim|" + _HEAD_SIZE: head_size,
        "rotary_dim": head_size // 2,
        "image_size": max(4 * patch, 32) if type(patch) is int else 64,
    } | ({"num_key_value_heads": 2} if latent else {})


def _fewer_layers(config: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the fewest layers that hold every kind that the config lists."""
    depths = {
        name: value
        for name, value in config.items()
        if re.fullmatch(_DEPTH, name) and type(value) is int and value > 0
    }
    if not depths or "depths" in config:  # those count stages
        return {}
    depth = max(depths.values())
    lists = {k: v for k, v in config.items() if isinstance(v, list | tuple) and v}
    numbers = {
        name: value
        for name, value in lists.items()
        if re.fullmatch(_LAYER_NUMBERS, name)
        and all(type(n) is int for n in value)
        and list(value) == sorted(set(value))
    }
    each = {k: v for k, v in lists.items() if len(v) == depth and k not in numbers}
    kinds = [
        {(name, repr(value[layer])) for name, value in each.items()}
        | {(name, repr(layer in value)) for name, value in numbers.items()}
        for layer in range(depth)
    ]
    kept: list[int] = []
    missing = set().union(*kinds)
    while not kept or (missing and len(kept) < 3):
        kept.append(max(range(depth), key=lambda layer: len(kinds[layer] & missing)))
        missing -= kinds[kept[-1]]
    if len(kept) == 1 and any(name.endswith("_layer_period") for name in config):
        kept = [0, 1]
    kept.sort()
    own = {int(n): v for n, v in (config.get("per_layer_config") or {}).items()}
    own = {i: own[layer] for i, layer in enumerate(kept) if layer in own}
    return {
        **({"per_layer_config": own} if config.get("per_layer_config") else {}),
        **dict.fromkeys(depths, len(kept)),
        **{name: [value[layer] for layer in kept] for name, value in each.items()},
        **{
            name: [i for i, layer in enumerate(kept) if layer in value]
            for name, value in numbers.items()
        },
    }


def drop_repeated_blocks(model: torch.nn.Module) -> None:
    """Of neighbouring blocks with the same classes and shapes, keep the first."""
    if isinstance(model, torch.nn.Sequential | torch.nn.ModuleList):
        repeated = [
            index
            for index, (before, block) in enumerate(itertools.pairwise(model), 1)
            if list(block.children()) and _layout(before) == _layout(block)
        ]
        for index in reversed(repeated):
            del model[index]
    for child in model.children():
        drop_repeated_blocks(child)


def _layout(block: torch.nn.Module) -> list[Any]:
    tensors = [*block.parameters(), *block.buffers()]
    strides = [getattr(module, "stride", None) for module in block.modules()]
    return [type(block), strides, *(tensor.shape for tensor in tensors)]
