"""``torch-onnx-overlay check``."""

from __future__ import annotations

import argparse
import sys

from torch_onnx_overlay import conformance


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.onnx", help="the exported model")
    parser.add_argument("record", metavar="RECORD", help="from conformance.record()")
    parser.add_argument(
        "--provider",
        default="cpu",
        help="ONNX Runtime execution provider, such as cuda (default: cpu)",
    )
    parser.add_argument(
        "--provider-option",
        action="append",
        default=[],
        type=_option,
        metavar="KEY=VALUE",
        help="an option of the provider, such as use_tf32=0; may be repeated",
    )
    parser.add_argument(
        "--rtol", type=float, help="relative tolerance (default: by dtype)"
    )
    parser.add_argument(
        "--atol",
        type=float,
        help="absolute tolerance (default: by dtype and magnitude)",
    )
    parser.add_argument(
        "--no-top-decision",
        action="store_true",
        help="allow the largest value along an output's last axis to move",
    )


def run(args: argparse.Namespace) -> int:
    """Return 0 if every case passes, 1 if one fails, and 2 if the check cannot run."""
    try:
        report = conformance.check(
            args.model,
            args.record,
            provider=args.provider,
            provider_options=dict(args.provider_option),
            tolerance=conformance.Tolerance(
                args.rtol, args.atol, top_decision=not args.no_top_decision
            ),
            on_case=_print_case,
        )
    except conformance.ConformanceError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    passed = sum(case.passed for case in report.cases)
    print(f"{passed} of {len(report.cases)} cases pass on {report.provider}")
    return 0 if report.passed else 1


def _option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key, value


def _print_case(case: conformance.CaseResult) -> None:
    error = f"worst error {case.worst_error:.2e}" if case.ran else "did not run"
    heading = f"{'ok' if case.passed else 'FAIL':4}  {error:20}  {case.name}"
    print(heading, *case.problems, sep="\n      ", flush=True)
