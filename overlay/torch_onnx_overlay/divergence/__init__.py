"""Name the first node at which an export departs from the model."""

from ._finding import Divergence
from ._layouts import first_layout_divergence
from ._values import first_value_divergence

__all__ = ["Divergence", "first_layout_divergence", "first_value_divergence"]
