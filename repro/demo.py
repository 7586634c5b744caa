"""Export full-size Swin-T and BEiT-base on stock and on overlaid torch."""

from __future__ import annotations

import argparse
import concurrent.futures
import time

from overlay_tools.running import children
from repro import errors

_MODELS = {"Swin-T": "swin", "BEiT-base": "beit"}
_TOLERANCE = 1e-5


def _export(name: str) -> tuple[bool, str]:
    """Whether the export is right, and a line that says what happened."""
    import torch
    import transformers

    from repro.models import full_size

    torch.manual_seed(0)
    if name in _MODELS:
        model = full_size.build(_MODELS[name]).model
    else:
        model = transformers.AutoModel.from_pretrained(name).eval()
    size = model.config.image_size
    start = time.perf_counter()
    try:
        program = torch.onnx.export(
            model, (torch.randn(1, 3, size, size),), dynamo=True, verbose=False
        )
    except torch.onnx.OnnxExporterError as error:
        return False, f"FAILS: {errors.root_cause(error)}"
    seconds = time.perf_counter() - start

    image = torch.randn(1, 3, size, size)
    with torch.no_grad():
        expected = model(image).last_hidden_state
    relative = float((program(image)[0] - expected).abs().max() / expected.abs().max())
    return relative < _TOLERANCE, (
        f"exports in {seconds:.0f} s; on ONNX Runtime, its largest error against "
        f"eager is {relative:.1e} of the largest value"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m repro.demo", description=__doc__)
    parser.add_argument(
        "--checkpoint",
        action="append",
        metavar="NAME",
        help="a real image model instead of random weights, such as "
        "microsoft/swin-tiny-patch4-window7-224 (repeatable)",
    )
    passed = True
    with concurrent.futures.ThreadPoolExecutor() as pool:
        for name in parser.parse_args().checkpoint or _MODELS:
            print(name, flush=True)
            stock, overlaid = (
                pool.submit(children.call, mode, _export, name)
                for mode in (children.STOCK, children.OVERLAID)
            )
            print(f"  stock:    {stock.result()[1]}")
            print(f"  overlaid: {overlaid.result()[1]}")
            passed &= overlaid.result()[0]
    return int(not passed)


if __name__ == "__main__":
    errors.exit_after(main)
