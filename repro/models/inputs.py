"""What each kind of model takes, and the sizes at which it is checked."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import torch

Shape = tuple[int | str, ...]  # a string names a dynamic axis


@dataclasses.dataclass(frozen=True)
class Signature:
    """A model's arguments in the order of its forward(), and what it is checked at.

    An argument's name decides its values: ``*_ids`` are tokens, ``*_mask`` is padding,
    and anything else is normal noise.
    """

    shapes: Mapping[str, Shape]
    sizes: Mapping[str, tuple[int, int, int]]  # for each axis: example, small, large
    ending: tuple[int, ...] = ()  # the last tokens of each row of input_ids

    def __or__(self, other: Signature) -> Signature:
        return Signature(
            {**self.shapes, **other.shapes},
            {**self.sizes, **other.sizes},
            self.ending + other.ending,
        )

    def example(self, batch: int = 2) -> dict[str, torch.Tensor]:
        return self._make({"batch": batch, **self._sizes(0)})

    def dynamic_shapes(
        self, make_dim: Callable[[str], Any] = torch.export.Dim
    ) -> dict[str, dict[int, Any]]:
        dims = {name: make_dim(name) for name in ("batch", *self.sizes)}
        return {
            name: {
                i: dims[size] for i, size in enumerate(shape) if isinstance(size, str)
            }
            for name, shape in self.shapes.items()
        }

    def cases(self) -> dict[str, dict[str, torch.Tensor]]:
        """Further inputs by name, with fresh values."""
        example, small, large = map(self._sizes, range(3))
        cases = {
            f"batch {batch}": self._make({"batch": batch, **example})
            for batch in (1, 2, 3)
        }
        if self.sizes:
            cases["small"] = self._make({"batch": 1, **small})
            cases["large"] = self._make({"batch": 3, **large})
        if any(name.endswith("_mask") for name in self.shapes):
            for side in ("right", "left"):
                cases[f"{side} padding"] = self._make({"batch": 3, **large}, side)
        return cases

    def _sizes(self, column: int) -> dict[str, int]:
        return {name: sizes[column] for name, sizes in self.sizes.items()}

    def _make(
        self, sizes: Mapping[str, int], padding: str | None = None
    ) -> dict[str, torch.Tensor]:
        values = {
            name: _values(
                name, [sizes[n] if isinstance(n, str) else n for n in shape], padding
            )
            for name, shape in self.shapes.items()
        }
        if self.ending:
            values["input_ids"][:, -len(self.ending) :] = torch.tensor(self.ending)
        return values


@dataclasses.dataclass(frozen=True)
class Subject:
    model: torch.nn.Module
    signature: Signature


def _values(name: str, shape: list[int], padding: str | None) -> torch.Tensor:
    if name.endswith("_ids"):
        return torch.randint(4, 90, shape)  # in the vocabulary, and no special token
    if not name.endswith("_mask"):
        return torch.randn(shape)
    if padding is None:
        return torch.ones(shape, dtype=torch.int64)
    batch, length = shape
    # The last row is mostly padding, so whole attention windows hold no token.
    kept = torch.linspace(length, length // 4, batch).long()
    mask = (torch.arange(length) < kept[:, None]).long()
    return mask.flip(1) if padding == "left" else mask


def text(config: Any = None) -> Signature:
    shape = ("batch", "sequence")
    return Signature(
        {"input_ids": shape, "attention_mask": shape}, {"sequence": (11, 1, 29)}
    )


def text_with_image(token: int, count: int) -> Signature:
    """Text that ends in the `count` tokens that stand for an image."""
    sizes = count + 11, count + 1, count + 29
    return Signature(text().shapes, {"sequence": sizes}, (token,) * count)


def target() -> Signature:
    return Signature({"decoder_input_ids": ("batch", "target")}, {"target": (5, 1, 13)})


def text_to_text(config: Any) -> Signature:
    return text() | target()


def pixels(size: int, name: str = "pixel_values") -> Signature:
    return Signature({name: ("batch", 3, size, size)}, {})


def image(config: Any) -> Signature:
    return pixels(getattr(config, "image_size", 64))


def any_image(config: Any = None, name: str = "pixel_values") -> Signature:
    return Signature(
        {name: ("batch", 3, "height", "width")},
        {"height": (64, 32, 100), "width": (96, 32, 130)},
    )


def image_and_text(config: Any) -> Signature:
    shapes = {"input_ids": (), **image(config.vision_config).shapes}
    return Signature(shapes, {}) | text()


def image_to_text(config: Any) -> Signature:
    return image(config.encoder) | target()


def waveform(config: Any) -> Signature:
    shape = ("batch", "samples")
    return Signature(
        {"input_values": shape, "attention_mask": shape}, {"samples": (1600, 800, 2501)}
    )


def spectrogram(config: Any) -> Signature:
    shape = ("batch", config.max_length, config.num_mel_bins)
    return Signature({"input_values": shape}, {})


def speech_to_text(config: Any) -> Signature:
    shape = ("batch", config.num_mel_bins, 2 * config.max_source_positions)
    return Signature({"input_features": shape}, {}) | target()
