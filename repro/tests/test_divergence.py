import onnx_ir as ir
import pytest
import torch
from onnxscript import opset18 as op

from repro import divergence
from repro.divergence import __main__ as command
from torch_onnx_overlay.conformance import Inputs

EXAMPLE = Inputs(torch.linspace(-2, 2, 6).view(2, 3))


class Chain(torch.nn.Module):
    def forward(self, x):
        unrelated = x.tanh()
        y = x.exp().sin()  # the faulty line
        return unrelated, y + 1


def test_swin_diverges_at_its_attention(capsys):
    assert command.main(["layout", "swin"]) == 1
    head, table = capsys.readouterr().out.split("\n\n")
    assert head.startswith("First divergence: scaled_dot_product_attention")
    assert "not as recorded: strides" in head
    assert "modeling_swin.py:" in head
    rows = [line.split("|") for line in table.splitlines()[2:]]
    strides = {row[1].strip(): row[4].strip() for row in rows}
    assert list(strides) == ["eager", "captured", "decomposed", "re-run"]
    assert strides["decomposed"] != strides["re-run"]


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

    passes = divergence.layouts._fx_passes
    monkeypatch.setattr(passes, "decompose_with_registry", misrecording)
    found = divergence.first_layout_divergence(Chain().eval(), EXAMPLE)
    assert (found.node.name, found.problem) == ("sin", f"not as recorded: {what}")


def test_a_right_export_has_no_divergence():
    assert divergence.first_value_divergence(Chain().eval(), EXAMPLE) is None


def test_a_wrong_translation_is_named_with_its_source_line():
    def cosine(self):
        return op.Cos(self)

    table = {torch.ops.aten.sin.default: cosine}
    found = divergence.first_value_divergence(
        Chain().eval(), EXAMPLE, custom_translation_table=table
    )
    assert (found.stage, found.node.name) == ("the translation", "sin")
    assert found.source.startswith(__file__)
    assert found.source.endswith("# the faulty line")
    assert [row["operator"] for row in found.rows[1:]] == ["Cos", "Cos"]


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
