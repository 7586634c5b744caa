import dataclasses
import os
import signal

import numpy as np
import onnx
import pytest
import torch

from repro.models import architectures, inputs, listed, shrinking
from repro.sweep import __main__ as command
from repro.sweep import downstream, results, timing, trial, worker
from repro.sweep.results import Result, ToolResult, Verdict

IN_CI = ["bert", "bloom", "t5", "swin", "beit", "resnet", "wav2vec2", "timm-vit"]
IN_CI += ["causal:afmoe", "masked:mbart", "image-text:internvl", "timm:visformer"]


def test_a_sample_passes_when_overlaid(tmp_path, capsys):
    code = command.main([*IN_CI, "--only", "overlaid", "--results", str(tmp_path)])
    found = results.load(tmp_path / "overlaid.jsonl")
    assert {name: (r.verdict, r.detail) for name, r in found.items()} == dict.fromkeys(
        IN_CI, (Verdict.PASS, "")
    )
    assert code == 0
    assert "overlaid: 12 of 12 pass" in capsys.readouterr().out
    assert found["bert"].inputs == ["input_ids", "attention_mask"]
    assert "embeddings.word_embeddings.weight" in found["bert"].weights


class Toy(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


@pytest.fixture
def toy(monkeypatch):
    def install(function):
        signature = inputs.Signature({"x": ("batch", 4)}, {})
        subject = inputs.Subject(Toy(function).eval(), signature)
        monkeypatch.setattr(architectures, "build", lambda name: subject)

    return install


def only_exported(function):
    return lambda x: function(x) if torch.compiler.is_exporting() else x.sin()


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (torch.sin, Verdict.PASS),
        (only_exported(torch.cos), Verdict.WRONG),
        (only_exported(lambda x: x.view(2, 4).sin()), Verdict.AXIS),
        (only_exported(lambda x: x.no_such_method()), Verdict.NO_EXPORT),
        (lambda x: x.no_such_method(), Verdict.HARNESS),
        (lambda x: x * 1e-9, Verdict.HARNESS),
    ],
)
def test_each_fault_gets_its_verdict(toy, tmp_path, function, verdict):
    toy(function)
    assert trial.run("toy", results.Settings(), tmp_path).verdict == verdict


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("body", "timeout", "verdict"),
    [(signal.pause, 0.1, Verdict.TIMEOUT), (lambda: os._exit(3), 60, Verdict.CRASH)],
)
def test_a_trial_that_hangs_or_dies_is_a_result(
    monkeypatch, tmp_path, body, timeout, verdict
):
    monkeypatch.setattr(trial, "run", lambda *args: body())
    job = worker.Job("stock", [], results.Settings(), str(tmp_path), timeout)
    assert worker._trial("toy", job, tmp_path / "toy").verdict == verdict


def test_no_weight_keeps_its_constant_start():
    weights = dict(architectures.build("beit").model.named_parameters())
    assert any("relative_position_bias_table" in name for name in weights)
    assert [name for name, weight in weights.items() if weight.std() < 0.01] == []


def test_listed_types_are_run_by_pattern_and_resumed(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("<!-- generated -->\nold\n<!-- end -->")
    monkeypatch.setattr(command, "_LISTED_PAGE", page)
    path = tmp_path / "overlaid.jsonl"
    results.append(path, Result("masked:roberta", Verdict.PASS, "stored"))
    results.append(path, Result("causal:roberta", Verdict.CRASH))
    results.append(path, Result("image:other", Verdict.NOT_BUILT))
    options = ["--only", "overlaid", "--resume", "--write-docs"]
    assert command.main(["*:roberta", *options, "--results", str(tmp_path)]) == 0
    found = results.load(path)
    assert found["masked:roberta"].detail == "stored"
    assert "output_cache_layers_0_keys" in found["causal:roberta"].outputs
    text = " ".join(page.read_text("utf-8").split())
    assert "| all | 3 | 2 | 2 | 100.0% |" in text
    assert "- image: other" in text


def test_a_type_that_the_rules_cannot_build_is_no_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(listed, "_MOST_WEIGHTS", 10)
    result = trial.run("causal:gpt2", results.Settings(), tmp_path)
    assert result.verdict == Verdict.NOT_BUILT
    assert "weights are left" in result.detail
    with pytest.raises(ValueError, match="no table lists causal:no-such"):
        architectures.matching("causal:no-such")


def test_shrinking_keeps_a_layer_of_each_kind():
    config = {
        "num_hidden_layers": 6,
        "layer_types": ["local", "local", "global"] * 2,
        "moe_layers": [2, 3, 4, 5],
        "hidden_size": 4096,
    }
    assert shrinking.settings(config, 16) == {
        "num_hidden_layers": 2,
        "layer_types": ["local", "global"],
        "moe_layers": [1],
        "hidden_size": 32,
    }


def test_padding_is_on_the_side_named():
    cases = inputs.text().cases()
    assert cases["left padding"]["attention_mask"][-1, [0, -1]].tolist() == [0, 1]
    assert cases["right padding"]["attention_mask"][-1, [0, -1]].tolist() == [1, 0]


PASSING = Result(
    "m", Verdict.PASS, "", ["a", "b"], ["x"], ["y"], ["w"], 5, 1.0, cases=2
)


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (PASSING, PASSING, 0),
        (Result("m", Verdict.NO_EXPORT), PASSING, 0),
        (PASSING, dataclasses.replace(PASSING, verdict=Verdict.AXIS), 1),
        (Result("m", Verdict.NO_EXPORT), Result("m", Verdict.WRONG), 1),
        (
            Result("m", Verdict.WRONG, "", ["a"]),
            Result("m", Verdict.REFUSES, "", ["a"]),
            0,
        ),
        (Result("m", Verdict.WRONG, "", ["a"]), Result("m", Verdict.WRONG), 1),
        (Result("m", Verdict.HARNESS), Result("m", Verdict.HARNESS), 1),
    ],
)
def test_stored_results_decide_the_exit_code(tmp_path, before, after, code):
    results.append(tmp_path / "stock.jsonl", before)
    results.append(tmp_path / "overlaid.jsonl", Result("m", Verdict.CRASH))
    results.append(tmp_path / "overlaid.jsonl", after)
    assert command.main(["--only", "none", "--results", str(tmp_path)]) == code


def with_tool(problem="", errors=None, **fusions):
    errors = {"a": 0.9} if errors is None else errors
    return {"tools": {"t": ToolResult(problem, errors, fusions)}}


@pytest.mark.parametrize(
    ("before", "after", "harms"),
    [
        (with_tool(), with_tool("Error: no", {}), ["t: Error: no"]),
        (with_tool("Error: no", {}), with_tool("Error: other", {}), []),
        (with_tool(), with_tool(errors={"a": 50}), ["t: wrong values for a"]),
        (with_tool(), with_tool(errors={"a": 1.1}), []),
        (with_tool(Gelu=2), with_tool(Gelu=1), ["t: Gelu fused 2 → 1"]),
        (with_tool(Gelu=2), with_tool(BiasGelu=2), []),
        (with_tool(BiasGelu=2), with_tool(Gelu=2), ["t: BiasGelu fused 2 → 0"]),
        (with_tool(errors={"a": 50}, Gelu=2), with_tool(), []),
        ({}, {"run_ratio": 1.5}, ["takes 1.50 times as long"]),
        ({}, {"run_ratio": 1.05}, []),
        ({"verdict": Verdict.AXIS}, {"run_ratio": 1.5}, []),
        ({}, {"ifs": 1}, ["If nodes 0 → 1"]),
        ({}, {"shape_checks": 2}, ["shape checks 0 → 2"]),
        ({"verdict": Verdict.WRONG, "passed_cases": ["a"]}, {"ifs": 1}, []),
    ],
)
def test_what_counts_as_worse(before, after, harms):
    before, after = (dataclasses.replace(PASSING, **x) for x in (before, after))
    assert list(after.harms(before)) == harms


def test_an_if_is_counted(toy, tmp_path):
    toy(lambda x: torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,)))
    assert trial.run("toy", results.Settings(), tmp_path).ifs == 1


def save_graph(path, body):
    header = '<ir_version: 10, opset_import: ["": 18]>'
    text = f"{header} main (float[n, 4] x) => (float[n, 4] y) {{ {body} }}"
    onnx.save(onnx.parser.parse_model(text), path)
    return path


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_each_tool_tells_a_right_model_from_a_wrong_and_a_broken_one(toy, tmp_path):
    toy(torch.sin)
    trial.run("toy", results.Settings(), tmp_path)
    job = worker.Job("stock", [], results.Settings(), str(tmp_path), 60)
    for operator, right, ran in (("Sin", 4, 4), ("Cos", 0, 4), ("NoSuch", 0, 0)):
        save_graph(tmp_path / "model.onnx", f"y = {operator}(x)")
        found = worker._tools("toy", job, tmp_path)
        assert {
            tool: (len(r.right_cases), len(r.errors), bool(r.problem))
            for tool, r in found.items()
        } == dict.fromkeys(downstream.TOOLS, (right, ran, not ran))


def test_a_slower_graph_is_told_from_the_same_one(tmp_path):
    once = save_graph(tmp_path / "once.onnx", "y = Sin(x)")
    thrice = save_graph(tmp_path / "thrice.onnx", "a = Sin(x) b = Sin(a) y = Sin(b)")
    feeds = {"x": np.ones((10_000, 4), np.float32)}
    assert timing.ratio(once, once, feeds) < results.SLOWER
    assert timing.ratio(once, thrice, feeds) > results.SLOWER


def test_leaving_patches_out_compares_the_graphs(tmp_path, capsys):
    changed = dataclasses.replace(PASSING, weights=["v"], nodes=6, run_ratio=1.05)
    results.append(tmp_path / "without.jsonl", PASSING)
    results.append(tmp_path / "overlaid.jsonl", changed)
    argv = ["--only", "none", "--without", "p", "--results", str(tmp_path)]
    assert command.main(argv) == 1
    assert "weights v, w; more nodes | 5 → 6 | 0 → 0 | 0 → 0 | 1.05" in " ".join(
        capsys.readouterr().out.split()
    )


def test_the_docs_show_each_stored_setting(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("<!-- generated -->\nold\n<!-- end -->")
    monkeypatch.setattr(command, "_PAGE", page)
    stored = {
        "stock": Result("m", Verdict.NO_EXPORT),
        "overlaid": PASSING,
        "stock-opset17": PASSING,
        "overlaid-opset17": Result("m", Verdict.REFUSES, "small: too short"),
    }
    for name, result in stored.items():
        results.append(tmp_path / f"{name}.jsonl", result)
    command.main(["--only", "none", "--write-docs", "--results", str(tmp_path)])
    text = " ".join(page.read_text("utf-8").split())
    assert "| default | 0 of 1 | 1 of 1 | none |" in text
    assert "| opset 17 | 1 of 1 | 0 of 1 | m |" in text
    assert "| m (opset 17) | refuses inputs |" in text
    assert "| m | no export → pass | pass → refuses inputs |" in text
    assert "| m | opset 17 | small: too short |" in text
