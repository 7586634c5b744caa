import argparse

import pytest

from overlay_tools import ToolError, bench
from overlay_tools.bench import report
from overlay_tools.bench.trials import OVERLAID, Measurement


def run(*arguments):
    parser = argparse.ArgumentParser()
    bench.add_arguments(parser)
    return bench.run(parser.parse_args(arguments))


def row(text, start):
    (line,) = (line for line in text.splitlines() if line.startswith(f"| {start} "))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def made_up(trial, without):
    """The overlay is four times faster, but for two models."""
    seconds = 2.0 if trial.mode == OVERLAID else 8.0
    if trial.mode == OVERLAID:
        seconds = {"tiny": 10.0, "llama-160": 20.0}.get(trial.model, seconds)
    return Measurement(seconds, {"capture": seconds}, 100.0, 7)


@pytest.fixture
def page(tmp_path, monkeypatch):
    path = tmp_path / "measurements.md"
    path.write_text("before\n<!-- generated -->\nold\n<!-- end -->\nafter\n")
    monkeypatch.setattr(bench, "_PAGE", path)
    monkeypatch.setattr(bench, "_measure", made_up)
    return path


def test_a_real_export_is_split_into_stages():
    found = bench._measure(bench.Trial("tiny", OVERLAID), None)
    assert found.nodes == 2
    assert {"imports", "capture"} <= found.stages.keys()
    assert found.export == pytest.approx(sum(found.stages.values()))


def test_the_docs_get_the_times_and_the_chart(page):
    assert run("--docs") == 0
    text = page.read_text()
    assert text.startswith("before\n") and text.endswith("after\n")
    totals = text.partition("### CPU seconds by stage")[0]
    assert row(totals, "bert") == ["8.0", "2.0", "8.0", "4.0x", "4.0x"]
    assert row(totals, "geometric mean") == ["", "", "", "4.00x", "4.00x"]
    assert row(totals, "tiny") == ["8.0", "10.0", "8.0", "0.8x", "0.8x"]
    assert "dynamo=False" in page.with_name("export-time.svg").read_text()


def test_a_failed_export_fails_the_run_and_keeps_the_rest(page, monkeypatch, capsys):
    def measure(trial, without):
        if trial == report.PLAN[0]:
            raise ToolError("it broke")
        return made_up(trial, without)

    monkeypatch.setattr(bench, "_measure", measure)
    assert run() == 1
    output = capsys.readouterr()
    assert "it broke" in output.err
    assert "| bert " in output.out


@pytest.mark.parametrize(
    "arguments", [["--docs", "tiny"], ["--repeats=0"], ["--named-dims"]]
)
def test_senseless_options_are_refused(page, arguments):
    with pytest.raises(ToolError):
        run(*arguments)
