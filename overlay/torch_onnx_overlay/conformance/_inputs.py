"""One call of a model."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from . import _errors


@dataclasses.dataclass(frozen=True)
class Inputs:
    """The arguments of one call, and the name that a check reports it under."""

    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    name: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.args, tuple):
            object.__setattr__(self, "args", (self.args,))


def positional_arguments(forward: Callable[..., Any], inputs: Inputs) -> dict[str, Any]:
    """The positional arguments by parameter name; ``*args`` is one tuple."""
    try:
        return dict(inspect.signature(forward).bind_partial(*inputs.args).arguments)
    except TypeError as error:
        raise _errors.ConformanceError(
            f"the arguments do not fit the model's forward(): {error}"
        ) from error
