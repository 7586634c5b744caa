"""The manual's example generates the text that the model does."""

import pathlib
import re
import runpy

import torch

PAGE = pathlib.Path(__file__).parents[2] / "docs" / "generation.md"


def test_one_graph_generates_as_the_model_does(tmp_path, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    script = tmp_path / "example.py"
    script.write_text(example)
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    names = runpy.run_path(str(script))
    prompt = torch.from_numpy(names["prompt"])
    expected = names["model"].generate(
        prompt, attention_mask=(prompt != 0).long(), max_new_tokens=8, do_sample=False
    )
    assert names["text"].tolist() == expected.tolist()
    assert expected[:, -8:].unique().numel() > 8
