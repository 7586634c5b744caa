"""The page docs/patches.md, made from the patches' own messages."""

from __future__ import annotations

import re

from overlay_tools import ROOT, markdown
from overlay_tools.patches import messages, rules, store
from torch_onnx_overlay import _series

PAGE = ROOT / "docs" / "patches.md"
_INTRODUCTION = """# Patch catalogue

Search this page for your error's text. Each name links to its patch, whose message
gives the cause and the fix. `torch-onnx-overlay status` shows which patches apply to
your releases. `scripts/diff` writes this page.

Upstream, a patch is `ready` to send, has a design to `discuss` first, or is `never` to
be sent. Its message says why. `scripts/pr` lists the ready ones."""


def render() -> str:
    patches = sorted(store.patches(), key=lambda patch: patch.name)
    groups: dict[str, list[str]] = {title: [] for title in rules.KINDS.values()}
    for patch in patches:
        title = rules.KINDS.get(patch.trailer("Kind") or "", "Other")
        groups.setdefault(title, []).append(_line(patch))
    header = (
        "| patch | change | error on stock | serves | upstream |\n" + "| --- " * 5 + "|"
    )
    sections = (
        "\n".join([f"## {title}\n", header, *lines])
        for title, lines in groups.items()
        if lines
    )
    return "\n\n".join([_INTRODUCTION, *sections]) + "\n"


def _line(patch: _series.Patch) -> str:
    subject = re.sub(r"^\[.*?\] *", "", messages.Message.parse(patch.message).subject)
    errors = (f"`` {error} ``".replace("|", r"\|") for error in patch.values("Error"))
    limits = [patch.trailer("Releases") or ""]
    limits += [f">={release}" for release in patch.values("Fault-since")]
    limits += [f"<{release}" for release in patch.values("Fixed-in")]
    sent = patch.trailer("Sent")
    cells = [
        f"[{patch.name}](../patches/{patch.series.upstream.name}/{patch.name}.patch)",
        markdown.escape(subject),
        ", ".join(errors),
        f"{patch.series.upstream.distribution} `{','.join(limits)}`",
        f"[sent]({sent})" if sent else rules.state(patch),
    ]
    return f"| {' | '.join(cells)} |"
