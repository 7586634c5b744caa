"""A pytest plugin that writes each result, and each worker's mode, as lines of JSON."""

from __future__ import annotations

import functools
import importlib
import json
import pathlib
import re
import sys
import types

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--events", type=pathlib.Path, help="the file to append to")
    parser.addoption("--only-ids", type=pathlib.Path, help="a file of the tests to run")
    parser.addoption("--operators", help="the translations whose OpInfo tests to run")


def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> None:
    if file := config.getoption("--only-ids"):
        wanted = set(file.read_text(encoding="utf-8").splitlines())
        items[:] = [item for item in items if item.nodeid in wanted]
    if names := config.getoption("--operators"):
        items[:] = [item for item in items if _is_wanted(item, names)]


def _is_wanted(item: pytest.Item, operators: str) -> bool:
    if item.path.name != "ops_test.py":
        return True
    tested = re.fullmatch(r"test_\w*opinfo__(\w+)_cpu_\w+", item.name)
    data = item.module.ops_test_data  # type: ignore[attr-defined]
    return tested is not None and tested[1] in _entries(data, operators)


@functools.cache
def _entries(data: types.ModuleType, operators: str) -> set[str]:
    """The OpInfo entries of these translations, as tests are named after them."""
    return {
        entry.op_info_name.replace(".", "_")
        for entry in data.TESTED_TORCHLIB_OPS
        if entry.op.__name__ in operators.split(",")
    }


def pytest_configure(config: pytest.Config) -> None:
    file = config.getoption("--events")
    if hasattr(config, "workerinput"):
        _append(file, overlay=_overlay())
    else:
        config.pluginmanager.register(_Results(file))


def _append(file: pathlib.Path, **event: object) -> None:
    with file.open("a", encoding="utf-8") as out:
        out.write(json.dumps(event) + "\n")


def _overlay() -> dict[str, object] | None:
    """What the import hook did in this process, whatever the variables asked for."""
    for module in ("torch.onnx", "onnxscript"):
        importlib.import_module(module)
    loading = sys.modules.get("torch_onnx_overlay._loading")
    if loading is None:
        return None
    plan = loading.SERVER.plan
    return {
        "folder": str(plan.series[0].root.resolve()),
        "applied": sorted(name for name, s in plan.states.items() if s == "applied"),
    }


class _Results:
    def __init__(self, file: pathlib.Path) -> None:
        self._file = file

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._record(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            self._record(report)

    def _record(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        is_expected_failure = report.skipped and hasattr(report, "wasxfail")
        outcome = "failed" if is_expected_failure else report.outcome
        # The exporter wraps each error in a long one that only names the step.
        chain = getattr(report.longrepr, "chain", ())
        causes = [crash.message for _, crash, _ in chain if crash]
        text = causes[0] if causes else report.longreprtext[-300:]
        said = [*causes, report.capstderr, report.caplog] if outcome == "failed" else []
        _append(
            self._file,
            id=report.nodeid,
            outcome=outcome,
            message=_plain(text)[:300],
            text=_plain(" ".join([text, *said])),
        )


def _plain(text: str) -> str:
    return " ".join(re.sub(r"\x1b\[\d+m", "", text).split())
