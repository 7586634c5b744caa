"""The text of a pull request and of the issue that it must link."""

from __future__ import annotations

import pathlib
import platform
import re
import textwrap

from overlay_tools.patches import messages, rules, store
from overlay_tools.pr import conventions, lint, reproductions
from overlay_tools.testing import comparison, suites
from torch_onnx_overlay import _series

TO_WRITE = "TO WRITE"
_COMMENTARY = f"**{TO_WRITE}:** in your own words, why the quoted text is right."
_DISCLOSURE = f"""## AI disclosure

**{TO_WRITE}:** which parts of the code and of this text a model wrote, and how you
checked them.
"""


def pull_request(
    patch: _series.Patch,
    results: comparison.Comparison,
    findings: lint.Findings,
    checkout: pathlib.Path | None,
) -> str:
    message = messages.Message.parse(patch.message)
    wanted = conventions.BY_PROJECT[patch.series.upstream.name]
    template = wanted.template and suites.upstream_file(
        patch.series.upstream, wanted.template, checkout
    )
    sections = dict(
        re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", template or wanted.outline)
    )
    summary = [_COMMENTARY, _quote(message.body)]
    if needs := store.with_needs(*patch.needs):
        summary.append(
            f"It builds on these changes, to send first: {', '.join(needs)}."
        )
    sections |= {
        "Issue": _issue_links(patch),
        "Summary": "\n\n".join(summary),
        "Results": _quote(f"{results.summary()}\n\n{findings.report()}"),
    }
    if "BC-breaking?" in sections:
        changed = "".join(f"\n- `{test}`" for test in message.values("Changes-test"))
        sections["BC-breaking?"] = (
            f"**{TO_WRITE}:** no, or who is affected and how to adapt."
            + (changed and f" These tests expect the old behaviour:\n{changed}")
        )
    # The only box that is checked here. Upstream's full lint is more than ours.
    if results.ok and "Checklist" in sections:
        sections["Checklist"] = re.sub(
            r"\[ \](?=.*\btests\b)", "[x]", sections["Checklist"]
        )
    return "\n".join(
        [
            f"<!-- Title: {message.subject}\n{wanted.before_sending} -->\n",
            *(f"## {title}\n\n{body.strip()}\n" for title, body in sections.items()),
            _DISCLOSURE,
        ]
    )


def issue(
    patch: _series.Patch,
    results: comparison.Comparison,
    reproduction: reproductions.Reproduction | None,
) -> str:
    message = messages.Message.parse(patch.message)
    symptom = message.body.partition("\n\n")[0]
    steps = f"**{TO_WRITE}:** no test of this patch fails on stock when run alone."
    if reproduction:
        steps = (
            f"{_block(reproduction.source, 'python')}\n\nOn stock, it fails with:\n\n"
            + _block(reproduction.stock_error, "text")
        )
    versions = results.versions | {
        "Python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
    }
    known = [
        f"Reported already, so comment there: {u}" for u in message.values("Report")
    ]
    return "\n\n".join(
        [
            f"<!-- {TO_WRITE}: a title that names the symptom. -->",
            *known,
            *("## The bug", _COMMENTARY, _quote(symptom)),
            *("## Reproduction", steps),
            *_proposal(patch, message),
            *("## Versions", "\n".join(f"- {k} {v}" for k, v in versions.items())),
            _DISCLOSURE,
        ]
    )


def _proposal(patch: _series.Patch, message: messages.Message) -> list[str]:
    """For a design that the maintainers should agree to before there is a PR."""
    if rules.state(patch) != rules.DISCUSS:
        return []
    files = ", ".join(f"`{path}`" for path in patch.sources)
    return [
        *("## Proposal", _quote(message.body.partition("\n\n")[2] or message.subject)),
        f"A working patch adds {rules.added_lines(patch)} lines to {files}.",
        *("## To decide", _quote(rules.reason(patch))),
    ]


def _issue_links(patch: _series.Patch) -> str:
    own = f"{patch.series.upstream.repository}/issues/"
    links = [f"Fixes {url.replace(own, '#')}" for url in patch.values("Report")]
    task = "check that each is open" if links else "file issue.md, and link it"
    return "\n".join([*links, "", f"**{TO_WRITE}:** {task}."])


def _quote(text: str) -> str:
    """Generated text goes in a quote, as PyTorch's policy on AI asks."""
    return textwrap.indent(text, "> ", lambda _: True)


def _block(text: str, language: str) -> str:
    fence = "```" + max(re.findall("`+", text), default="")
    return f"{fence}{language}\n{text.strip()}\n{fence}"
