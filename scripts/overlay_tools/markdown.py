"""Write Markdown tables, and the generated parts of the docs."""

from __future__ import annotations

import pathlib
import re
from collections.abc import Iterable, Sequence

from overlay_tools import ToolError


def escape(text: object) -> str:
    """Keep text as text, on one line."""
    return re.sub(r"([|<`*\[\\])", r"\\\1", " ".join(str(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Short cells are padded, so that the table reads well in a terminal too."""
    cells = [list(header), *([escape(cell) for cell in row] for row in rows)]
    widths = [min(max(3, *map(len, column)), 36) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def replace_generated(page: pathlib.Path, text: str) -> None:
    start, end = "<!-- generated -->\n", "\n<!-- end -->"
    before, _, rest = page.read_text(encoding="utf-8").partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise ToolError(f"{page} lacks the markers {start.strip()} and {end.strip()}")
    page.write_text(before + start + text + end + after, encoding="utf-8")
