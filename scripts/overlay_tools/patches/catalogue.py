"""The page docs/patches.md, made from the patches' own messages."""

from __future__ import annotations

from overlay_tools import ROOT, markdown
from overlay_tools.patches import messages, store
from torch_onnx_overlay import _series

PAGE = ROOT / "docs" / "patches.md"
_INTRODUCTION = """# Patch catalogue

`scripts/diff` writes this page from the messages in `patches/`. Search it for your
error's text. `torch-onnx-overlay status` shows which patches apply to your releases.
"""
_FACTS = {
    "Releases": "Serves",
    "Fault-since": "The fault came with",
    "Fixed-in": "Upstream has the fix since",
    "Needs": "Needs",
    "Report": "Report",
    "Changes-test": "Changes upstream's test",
    "Upstream": "Upstream",
    "Sent": "Sent upstream",
}


def render() -> str:
    patches = [(p, messages.Message.parse(p.message)) for p in store.patches()]
    errors = sorted(
        (error, patch.name) for patch, m in patches for error in m.values("Error")
    )
    parts = [
        _INTRODUCTION.strip(),
        "## By error",
        "\n".join(f"- `` {error} ``: {_link(name)}" for error, name in errors),
    ]
    for title, is_speed in (("Fixes", False), ("Speed", True)):
        lines = (
            f"- {_link(patch.name)}: {markdown.escape(m.subject.partition('] ')[2])}"
            for patch, m in patches
            if (m.values("Kind") == ["speed"]) == is_speed
        )
        parts += [f"## {title}", "\n".join(lines)]
    parts += ["## Each patch", *(_entry(patch, m) for patch, m in patches)]
    return "\n\n".join(parts) + "\n"


def _link(name: str) -> str:
    return f"[{name}](#{name})"


def _entry(patch: _series.Patch, message: messages.Message) -> str:
    file = f"patches/{patch.series.upstream.name}/{patch.name}.patch"
    facts = [f"- [{file}](../{file})"] + [
        f"- {label}: {', '.join(values)}"
        for key, label in _FACTS.items()
        if (values := message.values(key))
    ]
    text = f"```text\n{message.subject}\n\n{message.body}\n```"
    return "\n\n".join([f"### {patch.name}", text, "\n".join(facts)])
