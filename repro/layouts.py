"""Print which attention masks export under each candidate fix for the layout fault.

The models are those of the regression test of the patch attention-layout.
"""

from __future__ import annotations

import argparse
import concurrent.futures
import runpy
from collections.abc import Iterator
from typing import Any
from unittest import mock

from overlay_tools import markdown
from overlay_tools.patches import store
from overlay_tools.running import children
from repro import errors

_PATCH = "attention-layout"
_COLUMNS = ("stock", "no_grad", "detach alone", "the patch")


def _rows() -> Iterator[tuple[str, Any, tuple[Any, ...], int | None]]:
    """Each row's label, model, arguments and opset."""
    import torch

    from upstream_tests.harness import bridges

    bridges.add_hardware_classification()
    models = runpy.run_path(str(store.test_file(store.find(_PATCH))))
    x, given = torch.randn(2, 5, 32), torch.randn(1, 4, 5, 5)
    for mask in models["MASKS"]:
        arguments = (x, given.clone().requires_grad_(mask == "input_with_grad"))
        for merge, label in (
            ("transpose", "transpose+reshape"),
            ("reshape", "reshape"),
        ):
            model = models["Attention"](mask, merge)
            yield f"{mask.replace('_', ' ')}, {label}", model, arguments, None
    computed = ("computed", "transpose")
    yield "computed, in cond", models["AttentionInCond"](*computed), (x, given), None
    yield "computed, at opset 23", models["Attention"](*computed), (x, given), 23
    yield "MultiheadAttention", models["LearnedMask"](), (x.transpose(0, 1),), None


def _trial_fix(column: str) -> Any:
    """A context in which the stock type promotion pass has the column's fix."""
    import torch
    from torch.onnx._internal.fx.passes.type_promotion import InsertTypePromotion

    run, fetch = InsertTypePromotion._run, InsertTypePromotion._fetch_fake_args
    if column == "no_grad":
        run = torch.no_grad()(run)

    def fake_args(self: Any) -> list[Any]:
        detach = column == "detach alone"
        return [a.detach() if detach and torch.is_tensor(a) else a for a in fetch(self)]

    return mock.patch.multiple(
        InsertTypePromotion, _run=run, _fetch_fake_args=fake_args
    )


def _column(column: str) -> dict[str, str]:
    import torch

    cells = {}
    for label, model, arguments, opset in _rows():
        try:
            with _trial_fix(column):
                program = torch.onnx.export(
                    model.eval(), arguments, opset_version=opset, dynamo=True
                )
        except torch.onnx.OnnxExporterError as error:
            is_layout = "Cannot view" in errors.root_cause(error)
            cells[label] = "FAILS" if is_layout else errors.root_cause(error)
            continue
        actual = program(*(argument.detach() for argument in arguments))[0]
        is_right = torch.allclose(actual, model(*arguments), atol=1e-4, rtol=1e-4)
        cells[label] = "ok" if is_right else "WRONG"
    return cells


def main() -> int:
    argparse.ArgumentParser("python -m repro.layouts", description=__doc__).parse_args()

    def measure(column: str) -> dict[str, str]:
        mode = children.only([_PATCH]) if column == _COLUMNS[-1] else children.STOCK
        return children.call(mode, _column, column)

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        columns = list(pool.map(measure, _COLUMNS))
    rows = ([label, *(column[label] for column in columns)] for label in columns[0])
    print(markdown.table(["mask, and what follows", *_COLUMNS], rows))
    return int(set(columns[-1].values()) != {"ok"})


if __name__ == "__main__":
    errors.exit_after(main)
