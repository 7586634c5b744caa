import dataclasses
import runpy

import pytest
import torch
from onnxscript import rewriter
from onnxscript.rewriter import pattern

from repro.differential import __main__ as command
from repro.differential import chains, coverage, samples, shrinking, trial
from repro.differential.programs import Program
from repro.differential.trial import Verdict

X = torch.tensor([[1.0, -2.0], [3.0, -4.0]])


def program(*steps, tensor=X):
    return Program(steps[0], {"x": tensor}, tuple(f"x = {step}" for step in steps))


@pytest.fixture
def optimizer_drops_neg(monkeypatch):
    rule = pattern.RewriteRule(lambda op, x: op.Neg(x), lambda op, x: op.Identity(x))
    monkeypatch.setattr(rewriter, "_DEFAULT_REWRITE_RULES", (rule,))


def test_each_program_of_a_batch_gets_its_own_verdict(optimizer_drops_neg):
    outcomes = trial.run(
        [
            program("x.sort()"),
            program("-x"),
            program("F.avg_pool1d(x, 2)", tensor=X.long()),
            program("torch.linalg.eigh(x)"),
        ]
    )
    assert [(outcome.verdict, outcome.optimized) for outcome in outcomes] == [
        (Verdict.PASS, False),
        (Verdict.WRONG, True),
        (Verdict.REJECTED, False),
        (Verdict.REFUSED, False),
    ]


def test_a_failure_shrinks_to_a_script_that_shows_it(optimizer_drops_neg, tmp_path):
    failure = trial.Outcome(Verdict.WRONG, optimized=True)
    small, _ = shrinking.shrink(program("x + 1", "-x", "x * 2"), failure)
    assert (small.steps, small.tensors["x"].numel()) == (("x = -x",), 1)
    path = tmp_path / "finding.py"
    path.write_text(small.script("wrong", optimize=True))
    with pytest.raises(AssertionError, match="not close"):
        runpy.run_path(str(path))
    constant = dataclasses.replace(small, constant=True)
    path.write_text(constant.script("agrees", optimize=False))
    runpy.run_path(str(path))


@pytest.mark.parametrize("step", ["x + torch.rand(2)", "x.view(3)", "x.tolist()"])
def test_programs_without_one_right_answer_are_left_out(step):
    assert trial.eager(program(step)) is None


def test_the_seed_decides_the_chains():
    first, again, other = ([p.steps for p in chains.generate(5, s)] for s in (1, 1, 2))
    assert first == again != other


def test_samples_become_calls_by_public_name():
    found = samples.generate("narrow_copy", torch.float32, count=2, seed=0)
    assert len(found) == 2
    assert all(p.steps[0].startswith("x = torch.narrow_copy(a0, ") for p in found)
    assert all(map(trial.eager, found))


def test_a_dynamic_program_is_also_run_at_twice_the_size(monkeypatch):
    # Right for two rows only
    rule = pattern.RewriteRule(
        lambda op, x, axis: op.CumSum(x, axis), lambda op, x, axis: op.Identity(x)
    )
    monkeypatch.setattr(rewriter, "_DEFAULT_REWRITE_RULES", (rule,))
    static = program("F.pad(x, (0, 0, 1, 0))[:-1].cumsum(0)")
    outcomes = trial.run([static, dataclasses.replace(static, dynamic=True)])
    assert [outcome.verdict for outcome in outcomes] == [Verdict.PASS, Verdict.WRONG]
    assert outcomes[1].detail.startswith("at twice the size")


def test_a_short_search_finds_no_wrong_result_and_resumes(tmp_path, capsys):
    options = ["--chains=12", "--samples=1", "--operators=^(fft.fft|T|linalg.eigh)$"]
    assert command.main([*options, "--output", str(tmp_path)]) == 0
    results = coverage.load(tmp_path / "operators.json")
    assert results["T"] == {"static": ["PASS", ""], "dynamic": ["PASS", ""]}
    assert coverage.failures(results) == "### Not exported\n\n`linalg.eigh`"

    results["T"]["dynamic"] = ("WRONG", "an old finding")
    results["linalg.eigh"] = results["fft.fft"]  # passed, so it is not tried again
    coverage.save(results, tmp_path / "operators.json")
    capsys.readouterr()
    command.main([*options, "--chains=0", "--resume", "--output", str(tmp_path)])
    assert "| both    | 3     | 3 " in capsys.readouterr().out
