"""What is known about one export, and the files that keep it."""

from __future__ import annotations

import dataclasses
import enum
import json
import pathlib
from collections.abc import Mapping


class Verdict(str, enum.Enum):
    PASS = "pass"
    WRONG = "wrong values"  # the graph runs, and answers something else
    AXIS = "lost axis"  # an input's axis is fixed, or has another name
    REFUSES = "refuses inputs"  # an error, not an answer, for a case that eager takes
    OPSET = "wrong opset"
    INVALID = "invalid model"  # it does not load, or fails on its own example
    NO_EXPORT = "no export"
    TIMEOUT = "timeout"
    CRASH = "crash"
    HARNESS = "harness fault"  # before the exporter was called


@dataclasses.dataclass(frozen=True)
class Settings:
    """How the models are exported. Only results with equal settings are compared."""

    opset: int | None = None
    batch: int = 2
    string_names: bool = False

    def __str__(self) -> str:
        return ", ".join(self._choices()) or "default"

    def file(self, folder: pathlib.Path, mode: str) -> pathlib.Path:
        return folder / f"{'-'.join([mode, *self._choices()]).replace(' ', '')}.jsonl"

    def _choices(self) -> list[str]:
        choices = {
            f"opset {self.opset}": self.opset is not None,
            f"batch {self.batch}": self.batch != 2,
            "strings": self.string_names,
        }
        return [choice for choice, made in choices.items() if made]


@dataclasses.dataclass
class Result:
    model: str
    verdict: Verdict
    detail: str = ""
    passed_cases: list[str] = dataclasses.field(default_factory=list)
    inputs: list[str] = dataclasses.field(default_factory=list)
    outputs: list[str] = dataclasses.field(default_factory=list)
    weights: list[str] = dataclasses.field(default_factory=list)
    nodes: int | None = None
    export_seconds: float | None = None
    run_seconds: float | None = None
    versions: dict[str, str] = dataclasses.field(default_factory=dict)

    def is_worse_than(self, before: Result) -> bool:
        """A pass or a passing case is lost, or an error has become a wrong answer."""
        if self.verdict != before.verdict and (
            before.verdict == Verdict.PASS or self.verdict == Verdict.WRONG
        ):
            return True
        return not set(before.passed_cases) <= set(self.passed_cases)

    def graph_differences(self, before: Result) -> list[str]:
        """The changed names and added nodes. Run time is too noisy to be a verdict."""
        if before.nodes is None or self.nodes is None:
            return []
        differences = [
            f"{kind} {', '.join(sorted(set(old) ^ set(new))) or 'reordered'}"
            for kind in ("inputs", "outputs", "weights")
            if (old := getattr(before, kind)) != (new := getattr(self, kind))
        ]
        if self.nodes > before.nodes:
            differences.append("more nodes")
        return differences


Results = Mapping[str, Result]  # by model


def pairs(before: Results, after: Results) -> list[tuple[Result, Result]]:
    return [
        (before[name], after[name]) for name in sorted(before.keys() & after.keys())
    ]


def worse(before: Results, after: Results, *, by_graph: bool = False) -> list[str]:
    return [
        new.model
        for old, new in pairs(before, after)
        if new.is_worse_than(old) or (by_graph and new.graph_differences(old))
    ]


def append(path: pathlib.Path, result: Result) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(dataclasses.asdict(result)) + "\n")


def load(path: pathlib.Path) -> dict[str, Result]:
    """The latest result of each model; none if there is no file."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {
        fields["model"]: Result(**fields | {"verdict": Verdict(fields["verdict"])})
        for fields in map(json.loads, lines)
    }
