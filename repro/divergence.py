"""Name the first node at which the export of a model of the catalogue goes wrong."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from repro.models import architectures
from torch_onnx_overlay import divergence
from torch_onnx_overlay.conformance import Inputs


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m repro.divergence", description=__doc__)
    add = parser.add_argument
    add("mode", choices=["layout", "values"])
    add("model", help="an architecture such as swin, or a checkpoint")
    add("--case", help="for values: such as 'left padding' (default: the example)")
    add("--opset", type=int, help="default: the exporter's")
    args = parser.parse_args(argv)
    try:
        subject = architectures.build(args.model)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    signature = subject.signature
    example, cases = Inputs((), signature.example()), signature.cases()
    shapes = signature.dynamic_shapes()
    if args.case and args.case not in cases:
        parser.error(f"no case is named {args.case}; there are: {', '.join(cases)}")
    options = {"dynamic_shapes": shapes, "opset_version": args.opset}
    if args.mode == "layout":
        found = divergence.first_layout_divergence(subject.model, example, **options)
    else:
        at = Inputs((), cases[args.case]) if args.case else None
        found = divergence.first_value_divergence(
            subject.model, example, at=at, **options
        )
    print(found or "No divergence.")
    return int(found is not None)


if __name__ == "__main__":
    sys.exit(main())
