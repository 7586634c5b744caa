"""One export generates the text that the model does, as in the manual's example."""

import pathlib
import re
import runpy
import warnings

import numpy as np
import onnxruntime
import pytest
import torch
import transformers

from repro.models import architectures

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


PROMPT = torch.tensor([[0, 0, 5, 9, 7], [13, 8, 22, 6, 4], [0, 0, 0, 0, 11]])
STEPS = 20  # past the shrunk window of 16
NEW = {0: "batch", 1: "new"}


def tokens(length):
    return torch.randint(4, 90, (2, length))


def axes(cache):
    past, window = {0: "batch", 2: "past"}, {0: "batch", 2: "window"}
    full = {"keys": past, "values": past}
    sliding = {"keys": window, "values": window, "cumulative_length": "past"}
    return {"layers": [sliding if x.is_sliding else full for x in cache.layers]}


class Stepper:
    """Runs one export from an empty past, and feeds each output back by its name."""

    def __init__(self, model, example, shapes):
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "The ONNX model refuses")
            program = torch.onnx.export(
                model, kwargs=example, dynamic_shapes=shapes, verbose=False
            )
        self.session = onnxruntime.InferenceSession(
            program.model_proto.SerializeToString()
        )
        self.state = {}
        for x in self.session.get_inputs():
            if x.name.startswith("cache") and x.shape:
                shape = len(PROMPT), x.shape[1], 0, x.shape[3]
                self.state[x.name] = np.zeros(shape, np.float32)
            elif x.name.startswith("cache"):
                self.state[x.name] = np.array(16 * ("window" in x.name))

    def __call__(self, **feeds):
        names = [self.session.get_outputs()[0].name]
        names += [f"output_{name}" for name in self.state]
        feeds = {name: value.numpy() for name, value in feeds.items()}
        logits, *state = self.session.run(names, feeds | self.state)
        self.state = dict(zip(self.state, state, strict=True))
        return torch.from_numpy(logits[:, -1])


def assert_generates(model, logits, **inputs):
    """Random weights often repeat a token, so the logits are compared too."""
    model.generation_config = transformers.GenerationConfig(
        max_new_tokens=STEPS,
        pad_token_id=0,
        decoder_start_token_id=2,
        return_dict_in_generate=True,
        output_logits=True,
    )
    expected = transformers.GenerationMixin.generate(model, **inputs)
    assert torch.stack(logits, 1).argmax(-1).equal(expected.sequences[:, -STEPS:])
    torch.testing.assert_close(logits, list(expected.logits), atol=2e-3, rtol=1e-3)


def decode(model, prompt, **given):
    with torch.no_grad():
        cache = model(input_ids=tokens(4)).cache
    ids = torch.cat([tokens(3), prompt[:2, PROMPT.shape[1] :]], 1)
    example = {
        "input_ids": ids,
        "attention_mask": torch.ones(2, 4 + ids.shape[1], dtype=torch.int64),
        "position_ids": torch.arange(4, 4 + ids.shape[1]).repeat(2, 1),
        "cache": cache,
        **given,
    }
    shapes = {
        "input_ids": NEW,
        "attention_mask": {0: "batch", 1: "past + new"},
        "position_ids": NEW,
        "cache": axes(cache),
    }
    step, logits = Stepper(model, example, shapes), []
    ids, mask = prompt, (prompt != 0).long()
    for _ in range(STEPS):
        positions = (mask.cumsum(1) - 1).clamp(0)[:, -ids.shape[1] :]
        feeds = {"input_ids": ids, "attention_mask": mask, "position_ids": positions}
        logits.append(step(**feeds, **given))
        ids = logits[-1].argmax(-1, keepdim=True)
        mask = torch.cat([mask, torch.ones_like(ids)], 1)
    mask = (prompt != 0).long()
    assert_generates(model, logits, input_ids=prompt, attention_mask=mask, **given)


@pytest.mark.parametrize("name", ["causal:qwen3_moe", "causal:gemma3_text"])
def test_decoder(name):
    decode(architectures.build(name).model, PROMPT)


def test_decoder_with_images():
    subject = architectures.build("image-text:llava")
    example = subject.signature.example(len(PROMPT))
    ending = example["input_ids"][:, -len(subject.signature.ending) :]
    prompt = torch.cat([PROMPT, ending], 1)
    decode(subject.model, prompt, pixel_values=example["pixel_values"])


@pytest.mark.parametrize("name", ["seq2seq:t5", "speech:whisper"])
def test_encoder_decoder(name):
    subject = architectures.build(name)
    model, example = subject.model, subject.signature.example()
    shapes = subject.signature.dynamic_shapes(str) | {"decoder_input_ids": NEW}
    with torch.no_grad():
        own = model(**example).cache.self_attention_cache
    example["decoder_input_ids"] = tokens(3)
    example["cache"] = transformers.EncoderDecoderCache(
        own, transformers.DynamicCache()
    )
    shapes["cache"] = {"self_attention_cache": axes(own)}
    step, logits = Stepper(model, example, shapes), []

    cases = subject.signature.cases()
    source = cases.get("left padding", cases["large"])
    del source["decoder_input_ids"]
    ids = torch.full((len(PROMPT), 1), 2)
    for _ in range(STEPS):
        logits.append(step(**source, decoder_input_ids=ids))
        ids = logits[-1].argmax(-1, keepdim=True)
    assert_generates(model, logits, **source)
