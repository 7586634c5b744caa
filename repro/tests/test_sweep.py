import dataclasses
import os
import signal

import pytest
import torch

from repro.sweep import __main__ as command
from repro.sweep import catalogue, inputs, results, subjects, trial, worker
from repro.sweep.results import Result, Verdict

IN_CI = ["bert", "bloom", "t5", "swin", "beit", "resnet", "wav2vec2", "timm-vit"]


def test_eight_architectures_pass_when_overlaid(tmp_path, capsys):
    code = command.main([*IN_CI, "--only", "overlaid", "--results", str(tmp_path)])
    found = results.load(tmp_path / "overlaid.jsonl")
    assert {name: (r.verdict, r.detail) for name, r in found.items()} == dict.fromkeys(
        IN_CI, (Verdict.PASS, "")
    )
    assert code == 0
    assert "overlaid: 8 of 8 pass" in capsys.readouterr().out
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
        subject = subjects.Subject(Toy(function).eval(), signature)
        monkeypatch.setattr(catalogue, "build", lambda name: subject)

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
    monkeypatch.setattr(worker, "_try", lambda *args: body())
    job = worker.Job("stock", [], results.Settings(), str(tmp_path), timeout)
    assert worker._isolated("toy", job, tmp_path).verdict == verdict


def test_no_weight_keeps_its_constant_start():
    weights = dict(catalogue.build("beit").model.named_parameters())
    assert any("relative_position_bias_table" in name for name in weights)
    assert [name for name, weight in weights.items() if weight.std() < 0.01] == []


def test_padding_is_on_the_side_named():
    cases = inputs.text().cases()
    assert cases["left padding"]["attention_mask"][-1, [0, -1]].tolist() == [0, 1]
    assert cases["right padding"]["attention_mask"][-1, [0, -1]].tolist() == [1, 0]


PASSING = Result("m", Verdict.PASS, "", ["a", "b"], ["x"], ["y"], ["w"], 5, 1.0, 1e-3)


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


def test_leaving_patches_out_compares_the_graphs(tmp_path, capsys):
    changed = dataclasses.replace(PASSING, weights=["v"], nodes=6, run_seconds=2e-3)
    results.append(tmp_path / "without.jsonl", PASSING)
    results.append(tmp_path / "overlaid.jsonl", changed)
    argv = ["--only", "none", "--without", "p", "--results", str(tmp_path)]
    assert command.main(argv) == 1
    assert (
        "weights v, w; more nodes | 5 → 6 | 1000 → 2000 | 2.00"
        in capsys.readouterr().out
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
    assert (
        "| default | 0 of 1 | 1 of 1 | none | | opset 17 | 1 of 1 | 0 of 1 | m |"
        in text
    )
    assert "| m | no export → pass | pass → refuses inputs |" in text
    assert "| m | opset 17 | small: too short |" in text
