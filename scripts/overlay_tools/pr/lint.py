"""Run upstream's formatters and linter, and keep what concerns the changed lines."""

from __future__ import annotations

import dataclasses
import difflib
import itertools
import json
import operator
import pathlib
import subprocess
import sys
import tempfile

from overlay_tools import ToolError
from overlay_tools.patches import placement, store
from overlay_tools.pr import conventions
from overlay_tools.running import releases
from overlay_tools.testing import suites
from torch_onnx_overlay import _diffs, _series


@dataclasses.dataclass(frozen=True)
class Findings:
    method: str
    problems: list[str]

    def report(self) -> str:
        verdict = f"{len(self.problems)} findings" if self.problems else "clean"
        lines = (f"- {problem}" for problem in self.problems)
        return "\n".join(
            [f"Lint of the changed lines, {self.method}: {verdict}.", *lines]
        )


def check(patch: _series.Patch, checkout: pathlib.Path | None = None) -> Findings:
    upstream = patch.series.upstream
    settings = suites.upstream_file(upstream, "pyproject.toml", checkout)
    wanted = conventions.BY_PROJECT[upstream.name]
    formatters = wanted.formatters
    versions = _before_and_after(patch)
    with tempfile.TemporaryDirectory() as scratch:
        tree = pathlib.Path(scratch).resolve()
        files = {path: after for path, (_, after) in versions.items()}
        files["pyproject.toml"] = settings or wanted.settings
        # Import sorters know the project's own package by its folder.
        files.setdefault(f"{upstream.folder}/__init__.py", "")
        for path, text in files.items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_text(text, encoding="utf-8", newline="\n")

        first_party = f'--config=lint.isort.known-first-party=["{upstream.package}"]'
        found = [
            (
                pathlib.Path(item["filename"]).relative_to(tree).as_posix(),
                item["location"]["row"],
                f"{item['code']} {item['message']}",
            )
            for item in json.loads(
                _tool(
                    tree,
                    "ruff",
                    "check",
                    "-e",
                    first_party,
                    "--output-format=json",
                    *versions,
                )
            )
        ]
        for formatter in formatters:
            _tool(tree, formatter, "format", *versions)
        for path, (_, after) in versions.items():
            formatted = (tree / path).read_text(encoding="utf-8")
            found += [
                (path, n, "needs formatting") for n in _new_lines(formatted, after)
            ]

    changed = {path: _new_lines(*pair) for path, pair in versions.items()}
    source = "its pyproject.toml" if settings else "the main points of its settings"
    return Findings(
        f"by {' and '.join(formatters)} under {upstream.name}'s rules ({source})",
        [
            f"{path}:{n}: {text}"
            for path, n, text in sorted(found)
            if n in changed[path]
        ],
    )


def _before_and_after(patch: _series.Patch) -> dict[str, tuple[str, str]]:
    """Each file of the patch, on the release that the patch is written against."""
    found = releases.installation(patch.series.upstream, store.home_version(patch))
    needs = releases.plan([found], store.with_needs(*patch.needs)).sources
    versions = {}
    if test := placement.find(patch):
        path = store.test_id(test).partition("/")[2]
        versions[path] = ("", test.read_text(encoding="utf-8"))
    for path, diff in patch.sources.items():
        before = needs.get(path) or found.read(path)
        versions[path] = (before or "", _diffs.apply(diff, before) or "")
    return versions


def _new_lines(old: str, new: str) -> set[int]:
    """The numbers of the lines of `new` that differ. A gap counts as the next line."""
    before, after = old.splitlines(), new.splitlines()
    # The matcher is slow on a long file, so it gets only what lies between equal ends.
    head = _equal_lines(before, after)
    tail = _equal_lines(before[head:][::-1], after[head:][::-1])
    before, after = (lines[head : len(lines) - tail] for lines in (before, after))
    matcher = difflib.SequenceMatcher(None, before, after)
    return {
        head + line + 1
        for tag, _, _, start, end in matcher.get_opcodes()
        if tag != "equal"
        for line in range(start, max(end, start + 1))
    }


def _equal_lines(first: list[str], second: list[str]) -> int:
    return len(list(itertools.takewhile(bool, map(operator.eq, first, second))))


def _tool(tree: pathlib.Path, *command: str) -> str:
    result = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=tree,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if result.returncode:
        raise ToolError(f"{command[0]} failed: {result.stderr.strip()}")
    return result.stdout
