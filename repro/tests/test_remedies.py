"""Where a model's own code stops the export, the error's remedy works."""

import pytest
import torch
from torch.utils import _pytree
from transformers.integrations import executorch

from repro.models import architectures


def export(subject, **options):
    return torch.onnx.export(
        subject.model,
        kwargs=dict(subject.signature.example()),
        dynamic_shapes=subject.signature.dynamic_shapes(str),
        dynamo=True,
        verbose=False,
        **options,
    )


def short_error_of(subject):
    with pytest.raises(torch.onnx.OnnxExporterError) as raised:
        export(subject)
    assert len(str(raised.value).splitlines()) <= 8
    return str(raised.value)


def assert_matches_eager(run, subject):
    for case in subject.signature.cases().values():
        expected = _pytree.tree_leaves(subject.model(**case))
        torch.testing.assert_close(list(run(**case)), expected, atol=1e-4, rtol=1e-4)


def test_experts_export_as_they_are():
    subject = architectures.build("mixtral")
    assert_matches_eager(export(subject), subject)


def test_registered_cache_becomes_outputs():
    executorch.register_dynamic_cache_export_support()
    subject = architectures.build("llama-cache")
    program = export(subject)
    assert len(program.model.graph.outputs) == 3
    assert_matches_eager(program, subject)


def test_data_dependent_model_is_located_and_exports_once_mended(monkeypatch):
    subject = architectures.build("longformer")
    message = short_error_of(subject)
    assert "modeling_longformer.py" in message
    assert "torch.div(size, 2) is a tensor" in message

    # Longformer calls torch.div on sizes only, and branches on global attention.
    monkeypatch.setattr(torch, "div", lambda size, by, rounding_mode: size // by)
    for layer in subject.model.encoder.layer:
        layer.register_forward_pre_hook(
            lambda _, args, kwargs: (args, kwargs | {"is_global_attn": False}),
            with_kwargs=True,
        )
    assert_matches_eager(export(subject), subject)
