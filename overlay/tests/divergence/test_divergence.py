import onnx_ir as ir
import pytest
import torch
from onnxscript import opset18 as op

from torch_onnx_overlay import divergence
from torch_onnx_overlay.conformance import Inputs

EXAMPLE = Inputs(torch.linspace(-2, 2, 6).view(2, 3))


def cosine(self):
    return op.Cos(self)


class Chain(torch.nn.Module):
    def forward(self, x):
        unrelated = x.tanh()
        y = x.exp().sin()  # the faulty line
        return unrelated, y + 1


def test_attention_with_a_learned_mask_changes_its_layout():
    class Attention(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.bias = torch.nn.Parameter(torch.randn(4, 5, 5))

        def forward(self, x):
            mask = self.bias.unsqueeze(0).sigmoid()
            return torch.nn.functional.scaled_dot_product_attention(x, x, x, mask)

    x = torch.randn(2, 5, 4, 8).transpose(1, 2)
    found = divergence.first_layout_divergence(Attention().eval(), x)
    assert found.problem == "not as recorded: strides"
    assert "scaled_dot_product_attention" in found.source
    stages = [line.split()[0] for line in str(found).splitlines()[-4:]]
    assert stages == ["eager", "captured", "decomposed", "re-run"]


def test_branches_and_sizes_that_depend_on_data_are_no_divergence():
    class Model(torch.nn.Module):
        def forward(self, x):
            x = torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,))
            return x[x > 0].unsqueeze(0).t() * x.max(0).values

    shapes = ({0: torch.export.Dim("batch")},)
    found = divergence.first_layout_divergence(
        Model().eval(), EXAMPLE, dynamic_shapes=shapes
    )
    assert found is None


@pytest.mark.parametrize("what", ["shape", "dtype"])
def test_a_changed_shape_or_dtype_is_named(monkeypatch, what):
    def misrecording(program, registry):
        program = program.run_decompositions({})
        (sin,) = program.graph.find_nodes(
            op="call_function", target=torch.ops.aten.sin.default
        )
        value = sin.meta["val"]
        sin.meta["val"] = value.t() if what == "shape" else value.half()
        return program

    passes = divergence._layouts._fx_passes
    monkeypatch.setattr(passes, "decompose_with_registry", misrecording)
    found = divergence.first_layout_divergence(Chain().eval(), EXAMPLE)
    assert (found.node.name, found.problem) == ("sin", f"not as recorded: {what}")


def test_a_right_export_has_no_divergence():
    assert divergence.first_value_divergence(Chain().eval(), EXAMPLE) is None


def test_a_wrong_translation_is_named_with_its_source_line():
    table = {torch.ops.aten.sin.default: cosine}
    found = divergence.first_value_divergence(
        Chain().eval(), EXAMPLE, custom_translation_table=table
    )
    assert (found.stage, found.node.name) == ("the translation", "sin")
    assert found.source.startswith(__file__)
    assert found.source.endswith("# the faulty line")
    assert [row["operator"] for row in found.rows[1:]] == ["Cos", "Cos"]


def test_renamed_inputs_and_outputs_and_keywords_are_followed():
    class Model(torch.nn.Module):
        def forward(self, x, unused, power=1, *, y):
            return (x**power + y).sin()

    found = divergence.first_value_divergence(
        Model().eval(),
        Inputs((torch.rand(2, 3), None, 2), {"y": torch.rand(3)}),
        at=Inputs((torch.rand(5, 3), None, 2), {"y": torch.rand(3)}),
        input_names=["first", "second"],
        output_names=["result"],
        dynamic_shapes=({0: "batch"}, None, None, None),
        custom_translation_table={torch.ops.aten.sin.default: cosine},
    )
    assert (found.stage, found.node.name) == ("the translation", "sin")
    assert [row["shape"] for row in found.rows] == ["(5, 3)"] * 3


def test_the_model_and_its_inputs_are_left_alone():
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Buffer(torch.ones(3))

        def forward(self, x):
            return x.add_(1) * self.weight.mul_(2)

    model, x = Model().eval(), torch.ones(3)
    assert divergence.first_value_divergence(model, x) is None
    assert model.weight.tolist() == x.tolist() == [1, 1, 1]


def test_what_is_no_module_is_refused():
    with pytest.raises(TypeError, match="not a str"):
        divergence.first_value_divergence("model.onnx", EXAMPLE)


def test_a_wrong_optimization_is_told_from_a_wrong_translation(monkeypatch):
    export = torch.onnx.export

    def with_faulty_optimizer(*args, optimize, **options):
        program = export(*args, optimize=optimize, **options)
        for node in ir.traversal.RecursiveGraphIterator(program.model.graph):
            if optimize and node.op_type == "Sin":
                node.op_type = "Cos"
        return program

    monkeypatch.setattr(torch.onnx, "export", with_faulty_optimizer)
    found = divergence.first_value_divergence(Chain().eval(), EXAMPLE)
    assert (found.stage, found.node.name) == ("the optimizer", "sin")
    translated, optimized = (float(row["worst error"]) for row in found.rows[1:])
    assert translated < 1e-5 < 0.1 < optimized


def test_a_trace_that_is_not_the_model_is_blamed_on_the_capture():
    class Model(torch.nn.Module):
        def forward(self, x):
            return x.abs() if torch.compiler.is_exporting() else x.clone()

    model, positive = Model().eval(), Inputs(torch.ones(2, 3))
    assert divergence.first_value_divergence(model, positive) is None
    found = divergence.first_value_divergence(model, positive, at=EXAMPLE)
    assert (found.stage, found.node.name) == ("the capture", "abs_1")
