"""What is known about one export, and the files that keep it."""

from __future__ import annotations

import collections
import dataclasses
import enum
import json
import pathlib
from collections.abc import Iterator, Mapping

SLOWER = 1.1  # a graph that takes more than this multiple of the other's time

# A fused operator that holds a lesser one is no loss of that one.
_HOLDS = {
    "Attention": ["MultiHeadAttention"],
    "BiasGelu": ["Gelu"],
    "EmbedLayerNormalization": ["LayerNormalization"],
    "GroupQueryAttention": ["MultiHeadAttention"],
    "SkipLayerNormalization": ["LayerNormalization"],
    "SkipSimplifiedLayerNormalization": ["SimplifiedLayerNormalization"],
}


class Verdict(enum.StrEnum):
    PASS = "pass"
    WRONG = "wrong values"  # the graph runs, and answers something else
    AXIS = "lost axis"  # an input's axis is fixed, or has another name
    REFUSES = "refuses inputs"  # an error, not an answer, for a case that eager takes
    OPSET = "wrong opset"
    INVALID = "invalid model"  # it does not load, or fails on its own example
    NO_EXPORT = "no export"
    TIMEOUT = "timeout"
    CRASH = "crash"
    NOT_BUILT = "not built"  # the general rules give no model that runs eagerly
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
class ToolResult:
    """What came of handing an export to another tool."""

    problem: str = ""  # its first error
    # Of each case that ran, as a multiple of the tool's tolerance.
    errors: dict[str, float] = dataclasses.field(default_factory=dict)
    fusions: dict[str, int] = dataclasses.field(default_factory=dict)

    @property
    def right_cases(self) -> list[str]:
        return [case for case, error in self.errors.items() if error <= 1]

    def harms(self, before: ToolResult) -> Iterator[str]:
        # Twice the tolerance, so that two errors on either side of it are no verdict.
        if lost := [c for c in before.right_cases if not self.errors.get(c, 3) <= 2]:
            yield self.problem or f"wrong values for {', '.join(lost)}"
        elif before.right_cases:
            old, new = before._fusions_held(), self._fusions_held()
            for operator in old - new:
                yield f"{operator} fused {old[operator]} → {new[operator]}"

    def _fusions_held(self) -> collections.Counter[str]:
        held = collections.Counter(self.fusions)
        for operator, count in self.fusions.items():
            held.update(dict.fromkeys(_HOLDS.get(operator, ()), count))
        return held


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
    run_ratio: float | None = None  # of its run time to the baseline's
    cases: int = 0
    ifs: int = 0
    shape_checks: int = 0
    tools: dict[str, ToolResult] = dataclasses.field(default_factory=dict)
    versions: dict[str, str] = dataclasses.field(default_factory=dict)

    def harms(self, before: Result) -> Iterator[str]:
        """Yield each way in which this export is worse than `before`."""
        if self.verdict != before.verdict and (
            before.verdict == Verdict.PASS or self.verdict == Verdict.WRONG
        ):
            yield self.verdict.value
        elif lost := [c for c in before.passed_cases if c not in self.passed_cases]:
            yield f"fails {', '.join(lost)}"
        if before.passed_cases and len(before.passed_cases) == before.cases:
            if self.ifs > before.ifs:
                yield f"If nodes {before.ifs} → {self.ifs}"
            if self.shape_checks > before.shape_checks:
                yield f"shape checks {before.shape_checks} → {self.shape_checks}"
        # A graph that has lost an axis gains its speed from that fault.
        if (
            self.run_ratio
            and self.run_ratio > SLOWER
            and before.verdict != Verdict.AXIS
        ):
            yield f"takes {self.run_ratio:.2f} times as long"
        for tool, found in self.tools.items():
            if tool in before.tools:
                yield from (f"{tool}: {h}" for h in found.harms(before.tools[tool]))

    def graph_differences(self, before: Result) -> list[str]:
        """The changed names and added nodes."""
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


def worse(
    before: Results, after: Results, *, by_graph: bool = False
) -> dict[str, list[str]]:
    """The models that are worse, each with the reasons."""
    return {
        new.model: reasons
        for old, new in pairs(before, after)
        if (reasons := [*new.harms(old), *new.graph_differences(old) * by_graph])
    }


def append(path: pathlib.Path, result: Result) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(dataclasses.asdict(result)) + "\n")


def load(path: pathlib.Path) -> dict[str, Result]:
    """The latest result of each model; none if there is no file."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    found = {}
    for fields in map(json.loads, lines):
        fields["verdict"] = Verdict(fields["verdict"])
        fields["tools"] = {k: ToolResult(**v) for k, v in fields["tools"].items()}
        found[fields["model"]] = Result(**fields)
    return found
