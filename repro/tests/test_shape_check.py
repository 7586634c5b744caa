"""A shape check refuses on each runtime, also after other tools have rewritten it."""

import onnxruntime
import onnxslim
import pytest
import torch
from onnxruntime.quantization import quant_pre_process

from repro.sweep.downstream import openvino  # with its telemetry off


class OtherRankWhenShort(torch.nn.Module):
    def forward(self, x):
        return x @ torch.ones(3, 3) if x.shape[0] > 4 else x[0]


def on_onnxruntime(path):
    session = onnxruntime.InferenceSession(path)
    return lambda x: session.run(None, {"x": x})[0]


def on_openvino(path):
    options = {"INFERENCE_PRECISION_HINT": "f32"}
    network = openvino.Core().compile_model(path, "CPU", options)
    return lambda x: network([x])[0]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("checked") / "model.onnx")
    with pytest.warns(UserWarning, match="refuses the sizes at which rows <= 4"):
        torch.onnx.export(
            OtherRankWhenShort().eval(),
            (torch.zeros(8, 3),),
            path,
            dynamic_shapes=({0: "rows"},),
            dynamo=True,
        )
    return path


@pytest.mark.parametrize("load", [on_onnxruntime, on_openvino])
@pytest.mark.parametrize("tool", [None, quant_pre_process, onnxslim.slim])
def test_every_call_at_a_refused_size_fails(exported, tool, load, tmp_path):
    if tool:
        tool(exported, exported := str(tmp_path / "rewritten.onnx"))
    run = load(exported)
    for rows in (8, 3, 3, 2, 9):
        x = torch.randn(rows, 3)
        if rows > 4:
            expected = OtherRankWhenShort()(x)
            torch.testing.assert_close(torch.from_numpy(run(x.numpy())), expected)
        else:
            with pytest.raises(Exception, match=r"[Rr]eshape"):
                run(x.numpy())
