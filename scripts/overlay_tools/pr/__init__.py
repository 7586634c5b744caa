"""Write a folder from which a person can send one patch upstream. It sends nothing."""

from __future__ import annotations

import argparse
import dataclasses
import email.utils
import pathlib

from overlay_tools import ROOT, ToolError, git, markdown
from overlay_tools.patches import messages, rules, store
from overlay_tools.pr import checkouts, lint, reproductions, texts
from overlay_tools.testing import compare
from torch_onnx_overlay import _series


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        help="a patch; without one, list the ready ones in sending order",
    )
    parser.add_argument(
        "--checkout",
        type=pathlib.Path,
        help="a clone of upstream, in which to put the patch on a new branch",
    )
    parser.add_argument(
        "--no-suites", action="store_true", help="run the patch's own tests only"
    )
    parser.add_argument(
        "--output", type=pathlib.Path, help="a new folder (default: build/pr/NAME)"
    )


def run(args: argparse.Namespace) -> int:
    if args.name is None:
        print(_sending_order())
        return 0
    patch = store.find(args.name)
    state = rules.state(patch)
    if state == rules.NEVER or (state == rules.DISCUSS and args.checkout):
        first = (
            "is not for upstream" if state == rules.NEVER else "needs an issue first"
        )
        raise ToolError(f"{patch.name} {first}: {rules.reason(patch)}")
    folder = (args.output or ROOT / "build" / "pr" / patch.name).resolve()
    if any(folder.glob("*.md")):
        raise ToolError(f"{folder} may hold your own text. Move it, or use --output.")
    checkout = args.checkout and checkouts.Checkout.open(args.checkout, patch)
    if checkout and checkout.has(patch):
        print(f"{args.checkout} has the fix already. {patch.name} needs no PR.")
        return 0
    author = _identity(git.Git(args.checkout or ROOT))
    stack = [
        item
        for item in map(store.find, store.with_needs(patch.name))
        if item.series == patch.series
        and (item == patch or not item.trailer("Fixed-in"))
    ]

    request = compare.Request(
        folder / "results", patch=patch, with_suites=not args.no_suites
    )
    results = compare.compare(request)
    print(results.summary(), end="\n\n")
    files = {}
    for number, item in enumerate(stack, 1):
        files[item.name] = folder / f"{number:04}-{item.name}.patch"
        files[item.name].write_text(_for_upstream(item, author), "utf-8", newline="\n")
    findings = lint.check(patch, args.checkout)
    print(findings.report())
    reproduction = reproductions.write(patch, results, folder / "reproduction.py")
    pages = {"issue.md": texts.issue(patch, results, reproduction)}
    if state != rules.DISCUSS:
        pages["pull-request.md"] = texts.pull_request(
            patch, results, findings, args.checkout
        )
    for name, text in pages.items():
        (folder / name).write_text(text, encoding="utf-8")
    print(f"Wrote {folder}. Write the parts marked {texts.TO_WRITE} before you send.")

    if checkout:
        branch = checkout.branch_with([(item, files[item.name]) for item in stack])
        print(f"{args.checkout} is now on the new branch {branch}.")
    return int(not results.ok or bool(findings.problems))


def _sending_order() -> str:
    patches = list(store.patches())
    rows = [
        [
            p.name,
            p.series.upstream.name,
            p.trailer("Kind"),
            rules.added_lines(p),
            ", ".join(p.needs),
        ]
        for p in rules.sending_order(patches)
    ]
    table = markdown.table(["patch", "project", "kind", "lines", "after"], rows)
    return f"{table}\n\n{rules.share(patches)}"


def _identity(run_git: git.Git) -> str:
    found = run_git.attempt("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    if found is None:
        raise ToolError("set your name first: git config user.name, and user.email")
    return found.rpartition(">")[0] + ">"


def _for_upstream(patch: _series.Patch, author: str) -> str:
    """The patch under the sender's name, less the trailers that only we read."""
    message = messages.Message.parse(patch.message)
    message = dataclasses.replace(
        message,
        author=author,
        date=email.utils.formatdate(localtime=True),
        trailers=tuple(("Report", url) for url in message.values("Report")),
    )
    return store.render(dataclasses.replace(patch, message=message.head))
