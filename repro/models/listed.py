"""Every model type that transformers' tables list, and a model of each timm family.

A name is ``TABLE:TYPE``, such as ``causal:llama`` or ``timm:resnet``. Nothing here is
specific to a model: each gets the first size and the first inputs with which it runs.
"""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

import timm
import torch
import transformers
from torch.utils import _pytree

from repro import errors
from torch_onnx_overlay import conformance

from . import inputs, libraries, shrinking
from .inputs import Signature, Subject

_MOST_WEIGHTS = 100_000_000
_SMALL_FIRST = ("test|zepto|atto", "femto|pico", "nano|xxs", "tiny|xs", "small|mini")


class NotBuiltError(Exception):
    """The general rules give no model that runs eagerly."""


def _text(model: Any) -> Iterator[Signature]:
    yield inputs.text()
    yield dataclasses.replace(inputs.text(), sizes={"sequence": (11, 8, 29)})


def _text_to_text(model: Any) -> Iterator[Signature]:
    if model.config.is_encoder_decoder:
        yield inputs.text_to_text(model.config)
    else:
        yield inputs.text()


def _sound(model: Any) -> Iterator[Signature]:
    if model.main_input_name == "input_values":
        yield Signature(
            {"input_values": ("batch", "samples")}, {"samples": (4000, 2400, 6001)}
        )
        return
    names = "num_mel_bins", "input_feat_per_channel", "feature_projection_input_dim"
    config = getattr(model.config, "encoder_config", model.config)
    bins = next((getattr(config, n) for n in names if hasattr(config, n)), 80)
    frames = 2 * getattr(config, "max_source_positions", 16)
    yield Signature(
        {"input_features": ("batch", "frames", bins)}, {"frames": (40, 24, 61)}
    )
    yield Signature({"input_features": ("batch", bins, frames)}, {})


def _speech_to_text(model: Any) -> Iterator[Signature]:
    return (sound | inputs.target() for sound in _sound(model))


def _image_size(model: Any) -> int:
    config = getattr(model.config, "vision_config", model.config)
    size = getattr(config, "image_size", None) or 64
    return int(size if isinstance(size, int) else size[0])


def _image(model: Any) -> Iterator[Signature]:
    yield inputs.pixels(_image_size(model))


def _image_and_text(model: Any) -> Iterator[Signature]:
    size, config = _image_size(model), model.config
    token = getattr(config, "image_token_id", None)
    if token is None:
        yield inputs.pixels(size) | inputs.text()
        yield inputs.pixels(size) | inputs.target()
        return
    owner = model if hasattr(model, "get_image_features") else model.base_model
    failures = []
    for shape in (("batch", 3, size, size), ("batch", 1, 3, size, size)):
        pixels = Signature({"pixel_values": shape}, {})
        try:
            features = owner.get_image_features(**pixels.example(batch=1)).pooler_output
        except Exception as error:
            failures.append(error)
            continue
        count = sum(x[..., 0].numel() for x in _pytree.tree_leaves(features))
        yield pixels | inputs.text_with_image(token, count)
    if failures:
        raise failures[0]


_TABLES: dict[str, tuple[str, Callable[[Any], Iterator[Signature]]]] = {
    "causal": ("AutoModelForCausalLM", _text),
    "masked": ("AutoModelForMaskedLM", _text),
    "seq2seq": ("AutoModelForSeq2SeqLM", _text_to_text),
    "speech": ("AutoModelForSpeechSeq2Seq", _speech_to_text),
    "ctc": ("AutoModelForCTC", _sound),
    "image": ("AutoModelForImageClassification", _image),
    "image-text": ("AutoModelForImageTextToText", _image_and_text),
}


def _types(table: str) -> list[str]:
    return list(getattr(transformers, _TABLES[table][0])._model_mapping._model_mapping)


@functools.cache
def names() -> list[str]:
    types = [f"{table}:{kind}" for table in _TABLES for kind in _types(table)]
    return types + [f"timm:{family}" for family in timm.models.list_modules()]


@torch.no_grad()
def build(name: str) -> Subject:
    table, kind = name.split(":")
    if table == "timm":
        ways = [(True, 64), (True, None), (False, None)]
        attempts = [functools.partial(_timm, kind, *way) for way in ways]
    else:
        attempts = [
            functools.partial(_transformers, table, kind, head_size)
            for head_size in (16, 128, None)
        ]
    failures = []
    for attempt in attempts:
        try:
            for subject in attempt():
                try:
                    return _tried(subject)
                except Exception as error:
                    failures.append(errors.root_cause(error))
        except Exception as error:
            failures.append(errors.root_cause(error))
    raise NotBuiltError("; ".join(dict.fromkeys(failures)))


def _tried(subject: Subject) -> Subject:
    for case in subject.signature.cases().values():
        subject.model(**case)
    model = libraries.randomised(subject).model
    # With statistics fitted on too few pixels, a deep network magnifies its rounding.
    if any(isinstance(module, torch.nn.BatchNorm2d) for module in model.modules()):
        example = subject.signature.example(batch=4)
        nudged = {
            name: x.nextafter(x + 1) if x.is_floating_point() else x
            for name, x in example.items()
        }
        outputs = (_pytree.tree_leaves(model(**x))[0] for x in (example, nudged))
        if not conformance.compare(*outputs).passed:
            raise ValueError("the output depends on the input's last bit")
    return subject


def _transformers(table: str, kind: str, head_size: int | None) -> Iterator[Subject]:
    config_class = transformers.CONFIG_MAPPING[kind]
    defaults = config_class().to_dict()
    shrunk = shrinking.settings(defaults, head_size)
    if table == "causal" and "is_decoder" in defaults:
        shrunk["is_decoder"] = True
    config = config_class(**{k: v for k, v in shrunk.items() if v != defaults[k]})
    config.architectures = []  # for a type that has several classes in one table
    make = getattr(transformers, _TABLES[table][0]).from_config
    with torch.device("meta"):
        if (weights := make(config).num_parameters()) > _MOST_WEIGHTS:
            raise ValueError(f"{weights:,} weights are left")
    model = make(config).float().eval()
    return (Subject(model, signature) for signature in _TABLES[table][1](model))


def _timm(family: str, shallow: bool, size: int | None) -> Iterator[Subject]:
    def rank(name: str) -> list[bool]:
        return [not re.search(f"(^|_)({words})", name) for words in _SMALL_FIRST]

    name = min(timm.list_models(module=family), key=rank)
    model = timm.create_model(name).eval()
    if shallow:
        shrinking.drop_repeated_blocks(model)
    size = size or model.pretrained_cfg["input_size"][-1]
    yield Subject(model, inputs.pixels(size, "x"))
