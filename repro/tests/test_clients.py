"""Libraries that drive the exporter, or wrap its internals, work unchanged."""

import onnx
import onnxruntime
import onnxscript.optimizer
import pytest
import timm
import timm.utils.onnx
import torch
import transformers
from transformers.exporters import ExportedModel, OnnxConfig, OnnxExporter

TOLERANCE = {"atol": 1e-4, "rtol": 1e-4}
TEXT_SIZES = {
    "vocab_size": 50,
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def text_model(kind):
    config = transformers.AutoConfig.for_model(kind, use_cache=False, **TEXT_SIZES)
    return transformers.AutoModel.from_config(config).eval()


def text_inputs(batch, length):
    mask = torch.ones(batch, length, dtype=torch.int64)
    mask[0, -2:] = 0
    return {"input_ids": torch.randint(50, (batch, length)), "attention_mask": mask}


def small_swin():
    config = transformers.SwinConfig(
        image_size=16,
        patch_size=2,
        embed_dim=8,
        depths=[2],
        num_heads=[2],
        window_size=4,
    )
    return transformers.SwinModel(config).eval()


def run(path, inputs):
    feeds = {name: tensor.numpy() for name, tensor in inputs.items()}
    return torch.from_numpy(onnxruntime.InferenceSession(path).run(None, feeds)[0])


@pytest.mark.parametrize(("kind", "opset"), [("bert", None), ("llama", 23)])
def test_transformers_exports_a_text_model_for_any_size(kind, opset, tmp_path):
    model = text_model(kind)
    config = OnnxConfig(dynamic=True, opset_version=opset)
    OnnxExporter().export(model, text_inputs(2, 6), config).save_pretrained(tmp_path)
    exported = ExportedModel.from_pretrained(tmp_path)
    for inputs in (text_inputs(3, 9), text_inputs(1, 4)):
        torch.testing.assert_close(
            exported(**inputs).last_hidden_state,
            model(**inputs).last_hidden_state,
            **TOLERANCE,
        )


def test_transformers_exports_swin():
    model, inputs = small_swin(), {"pixel_values": torch.randn(2, 3, 16, 16)}
    exported = OnnxExporter().export(model, inputs, OnnxConfig())
    torch.testing.assert_close(
        exported(**inputs).last_hidden_state,
        model(**inputs).last_hidden_state,
        **TOLERANCE,
    )


@pytest.mark.parametrize(
    ("name", "sizes", "options"),
    [
        ("test_vit", {"img_size": 32, "depth": 1}, {}),
        ("test_resnet", {}, {"dynamic_size": True, "external_data": True}),
        ("test_resnet", {}, {"keep_initializers": True, "opset": 17}),
    ],
)
def test_timm_exports_for_any_batch(name, sizes, options, tmp_path):
    model = timm.create_model(name, exportable=True, num_classes=5, **sizes)
    path = str(tmp_path / "model.onnx")
    timm.utils.onnx.onnx_export(
        model,
        path,
        torch.randn(1, 3, 32, 32),
        use_dynamo=True,
        check_forward=True,
        **options,
    )
    side = 64 if options.get("dynamic_size") else 32
    images = torch.randn(3, 3, side, side)
    torch.testing.assert_close(
        run(path, {"input0": images}), model(images), **TOLERANCE
    )


def test_a_converter_that_folds_selectively_finds_weights_by_name(tmp_path):
    model = text_model("bert")
    for parameter in model.parameters():
        # The optimizer merges equal tensors, such as untrained biases.
        torch.nn.init.normal_(parameter, std=0.2)
    weights = dict(model.named_parameters())
    axes = {0: "batch", 1: "length"}
    program = torch.onnx.export(
        model,
        kwargs=text_inputs(2, 6),
        dynamic_shapes={"input_ids": axes, "attention_mask": axes},
        optimize=False,
        dynamo=True,
        verbose=False,
    )

    def should_fold(node):
        reads_weight = any(value and value.name in weights for value in node.inputs)
        return False if reads_weight else None

    nodes_before = len(program.model.graph)
    onnxscript.optimizer.optimize_ir(program.model, should_fold=should_fold)
    assert len(program.model.graph) < nodes_before
    path = tmp_path / "model.onnx"
    program.save(path, external_data=True)

    saved = {tensor.name: tensor for tensor in onnx.load(path).graph.initializer}
    for name, weight in weights.items():
        assert onnx.numpy_helper.to_array(saved[name]).tolist() == weight.tolist(), name
    inputs = text_inputs(3, 9)
    torch.testing.assert_close(
        run(path, inputs), model(**inputs).last_hidden_state, **TOLERANCE
    )
