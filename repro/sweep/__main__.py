"""Export many architectures on stock and overlaid torch, and check each export."""

from __future__ import annotations

import argparse
import fnmatch
import importlib.metadata
import pathlib
import sys
from collections.abc import Sequence

from overlay_tools import ROOT, ToolError, markdown
from overlay_tools.running import children

from . import results, tables, worker

_PAGE = ROOT / "docs" / "sweep.md"
_LISTED_PAGE = ROOT / "docs" / "model-types.md"
_DOCUMENTED = (
    results.Settings(),
    results.Settings(opset=17),
    results.Settings(opset=23),
    results.Settings(batch=1),
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m repro.sweep", description=__doc__)
    add = parser.add_argument
    add(
        "models",
        nargs="*",
        metavar="MODEL",
        help="an architecture such as bert, listed types such as causal:llama or "
        "'*:*', or a checkpoint such as google-t5/t5-small "
        "(default: every architecture)",
    )
    add("--opset", type=int, help="default: the exporter's")
    add("--batch", type=int, default=2, help="the example's batch size (default: 2)")
    add("--string-names", action="store_true", help="name axes by strings, not Dims")
    add(
        "--only",
        choices=["stock", "overlaid", "none"],
        help="run one mode, or none; the table takes the others from stored results",
    )
    add(
        "--without",
        metavar="PATCH,PATCH",
        help="compare with the overlay less these patches, instead of with stock",
    )
    add(
        "--tools",
        action="store_true",
        help="also hand each export to quantization, optimizers and OpenVINO",
    )
    add(
        "--graphs",
        action="store_true",
        help="also show names, node counts and run times (implied by --without)",
    )
    add(
        "--results",
        type=pathlib.Path,
        default=pathlib.Path("build/sweep"),
        metavar="FOLDER",
        help="where results, models and logs go (default: %(default)s)",
    )
    add(
        "--baseline",
        type=pathlib.Path,
        metavar="FOLDER",
        help="take stock's results from this folder, and do not run stock",
    )
    add("--resume", action="store_true", help="leave out what is stored as passing")
    add("--timeout", type=float, default=600, help="seconds a model (default: 600)")
    add(
        "--write-docs",
        action="store_true",
        help="put the stored results of every documented setting in the docs",
    )
    return parser


def _modes(without: str | None) -> dict[str, children.Mode]:
    """The two modes to compare, the baseline first."""
    if without:
        baseline = {"without": children.without(without.split(","))}
    else:
        baseline = {"stock": children.STOCK}
    return baseline | {"overlaid": children.OVERLAID}


def _sweep(args: argparse.Namespace) -> int:
    settings = results.Settings(args.opset, args.batch, args.string_names)
    # Workers start in the repository's root, so a folder needs its full path.
    models = [
        str(pathlib.Path(name).resolve()) if name.startswith(".") else name
        for name in args.models
    ]
    modes: dict[str, results.Results] = {}
    baseline = None
    for mode, child in _modes(args.without).items():
        stored = args.baseline if mode == "stock" else None
        if not stored and args.only in (None, mode):
            if mode != "stock":
                importlib.metadata.distribution("torch-onnx-overlay")
            folder = str(args.results.resolve())
            job = worker.Job(
                mode,
                models,
                settings,
                folder,
                args.timeout,
                args.tools,
                baseline,
                args.resume,
            )
            if worker.launch(job, child):
                return 2
        path = settings.file(stored or args.results, mode)
        if stored and not path.exists():
            raise ToolError(f"{path} does not exist")
        modes[mode], baseline = _stored(path, models), str(path.resolve())
    return _report(args, modes)


def _stored(path: pathlib.Path, models: Sequence[str] = ()) -> results.Results:
    """Without `models`, all but the listed types."""
    return {
        name: result
        for name, result in results.load(path).items()
        if any(name == given or fnmatch.fnmatchcase(name, given) for given in models)
        or not (models or ":" in name)
    }


def _report(args: argparse.Namespace, modes: dict[str, results.Results]) -> int:
    before, after = modes.values()
    if not before and not after:
        raise ToolError(f"{args.results} holds no results for these settings")
    print(tables.verdicts({mode: found for mode, found in modes.items() if found}))
    worse = results.worse(before, after, by_graph=bool(args.without))
    if tools := tables.tools(modes):
        print(f"\n{tools}")
    if before and after:
        print(f"\n{tables.harms(worse)}")
    if args.without or args.graphs:
        print(f"\n{tables.graphs(before, after)}")
    if args.write_docs:
        _write_docs(args.baseline or args.results, args.results)
    verdicts = [result.verdict for result in (*before.values(), *after.values())]
    return int(bool(worse) or results.Verdict.HARNESS in verdicts)


def _write_docs(stock: pathlib.Path, overlaid: pathlib.Path) -> None:
    runs = {
        str(settings): (_stored(settings.file(stock, "stock")), found)
        for settings in _DOCUMENTED
        if (found := _stored(settings.file(overlaid, "overlaid")))
    }
    listed = _stored(results.Settings().file(overlaid, "overlaid"), ["*:*"])
    if not runs and not listed:
        raise ToolError(f"{overlaid} holds no overlaid results for the docs")
    if runs:
        markdown.replace_generated(_PAGE, tables.overview(runs))
    if listed:
        markdown.replace_generated(_LISTED_PAGE, tables.listed(listed))


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        return _sweep(args)
    except importlib.metadata.PackageNotFoundError:
        problem = "the overlay is not installed here; use scripts/run, or --only stock"
    except (OSError, ToolError, ValueError) as error:
        problem = str(error)
    print(f"error: {problem}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
