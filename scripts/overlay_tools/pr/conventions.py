"""What each upstream project asks of a pull request."""

from __future__ import annotations

import dataclasses


@dataclasses.dataclass(frozen=True)
class Conventions:
    formatters: tuple[str, ...]
    # The main points of its pyproject.toml, for when that file is not at hand.
    settings: str
    before_sending: str
    # The path of its template for a pull request, and the template's sections.
    template: str | None = None
    outline: str = "## Summary\n## Issue\n"


_ONNX_SETTINGS = """
    [tool.ruff]
    line-length = 95
    lint.select = ["B", "C4", "E", "F", "I", "W"]
    lint.ignore = ["B028", "B905", "C408", "E501"]
    lint.isort.known-first-party = ["{}"]
"""
BY_PROJECT = {
    "pytorch": Conventions(
        formatters=("usort", "ruff"),
        settings="""
        [tool.usort]
        known = { first_party = ["torch"], standard_library = ["typing_extensions"] }
        [tool.ruff]
        target-version = "py310"
        lint.select = ["B", "C4", "E", "F", "G", "PIE", "S101", "TC", "UP", "W"]
        lint.ignore = ["B008", "B023", "B028", "B905", "C408", "E402", "E501", "TC006"]
        """,
        before_sending="Open it as a draft. PyTorch closes a pull request whose issue "
        "is not labelled `actionable`.",
        template=".github/PULL_REQUEST_TEMPLATE/fix_issue.md",
        outline="## Issue\n## Summary\n## Checklist\n\n- [ ] Lint passes\n"
        "- [ ] Has tests\n- [ ] Documentation is up to date\n"
        "- [ ] Has benchmark results, if it affects speed\n\n## BC-breaking?\n",
    ),
    "onnxscript": Conventions(
        formatters=("ruff",),
        settings=_ONNX_SETTINGS.format("onnxscript"),
        before_sending="Run `lintrunner -a`, and sign Microsoft's CLA.",
    ),
    "onnx-ir": Conventions(
        formatters=("ruff",),
        settings=_ONNX_SETTINGS.format("onnx_ir"),
        before_sending="Run `lintrunner -a`, and sign off with `git commit -s`.",
    ),
    "torchvision": Conventions(
        formatters=("ruff",),
        settings='[tool.ruff]\nline-length = 120\nlint.select = ["E9", "F", "W"]\n',
        before_sending="Run `pre-commit run`, and sign the CLA.",
    ),
}
