import copy
import subprocess
import sys
import tracemalloc

import onnx
import onnxruntime
import pytest
import torch

from torch_onnx_overlay import conformance

IDENTITY = "(float[n] x) => (float[n] y) { y = Identity(x) }"
BATCH = ({0: torch.export.Dim("batch")},)


@pytest.fixture
def record(tmp_path):
    def make(args, model=None, **options):
        path = tmp_path / "the record"
        conformance.record(model or torch.nn.Identity(), args, path, **options)
        return path

    return make


def export(model, args, path, **options):
    program = torch.onnx.export(model, args, dynamo=True, verbose=False, **options)
    program.save(path)
    return path


@pytest.fixture
def network():
    torch.manual_seed(0)
    layers = torch.nn.Linear(8, 16), torch.nn.Tanh(), torch.nn.Linear(16, 4)
    return torch.nn.Sequential(*layers).eval(), (torch.randn(2, 8),)


def test_a_right_export_passes_and_one_perturbed_weight_fails(
    network, record, run_check, tmp_path
):
    model, args = network
    path = record(args, model, dynamic_shapes=BATCH)
    right = export(model, args, tmp_path / "a.onnx", dynamic_shapes=BATCH)
    code, out, err = run_check(right, path)
    assert (code, out.count("worst error"), err) == (0, 4, "")

    other = copy.deepcopy(model)
    other[0].weight.data[3, 5] += 0.01
    wrong = export(other, args, tmp_path / "b.onnx", dynamic_shapes=BATCH)
    code, out, _ = run_check(wrong, path)
    assert code == 1
    assert "beyond tolerance" in out
    assert run_check(wrong, path, "--atol", "0.1")[0] == 0


def test_a_model_frozen_at_its_example_fails_at_other_sizes(network, record, tmp_path):
    model, args = network
    frozen = export(model, args, tmp_path / "frozen.onnx")
    report = conformance.check(frozen, record(args, model, dynamic_shapes=BATCH))
    assert [case.name for case in report.cases if case.passed] == ["example"]
    assert "invalid dimensions" in report.cases[1].problems[0]


def test_containers_numbers_and_complex_values_meet_the_exported_graph(
    record, tmp_path
):
    class Model(torch.nn.Module):
        def forward(self, pair, scale, unused=None, *, z):
            return {"sum": pair[0] - pair[1] * scale, "z": z * z, "n": pair[0].shape[0]}

    args = ([torch.randn(2), torch.randn(2)], 3, None)
    options = {
        "kwargs": {"z": torch.randn(3, dtype=torch.complex64)},
        "dynamic_shapes": ([BATCH[0]] * 2, None, None, None),
    }
    model = Model().eval()
    path = export(model, args, tmp_path / "m.onnx", input_names=["a", "b"], **options)
    report = conformance.check(path, record(args, model, **options))
    assert [case.problems for case in report.cases] == [()] * 4


def test_inputs_bind_by_name_before_order(record, save_graph):
    class Subtract(torch.nn.Module):
        def forward(self, a, b):
            return a - b

    model = save_graph("(float[1] b, float[1] a) => (float[1] y) { y = Sub(a, b) }")
    path = record((torch.ones(1), torch.zeros(1)), Subtract())
    assert conformance.check(model, path).passed


@pytest.mark.parametrize(
    ("graph", "problem"),
    [
        ("(float[n] a, float[n] b) => (float[n] y) { y = Add(a, b) }", "model takes"),
        (
            "(float[n] x) => (float[n] y, float[n] z) {y = Abs(x) z = Abs(x)}",
            "2 outputs",
        ),
        ("(float[n] x) => (double[n] y) { y = Cast<to=11>(x) }", "dtype is float64"),
        (
            "(float[n] x) => (seq(float[n]) y) { y = SequenceConstruct(x) }",
            "not numbers",
        ),
    ],
)
def test_another_interface_fails(record, run_check, save_graph, graph, problem):
    code, out, _ = run_check(save_graph(graph), record(torch.ones(2)))
    assert code == 1
    assert problem in out


@pytest.mark.parametrize("shape", [(), (0, 2), (2, 3)])
@pytest.mark.parametrize(
    ("dtype", "onnx_name"),
    [
        *((name, name) for name in ("bool", "float16", "bfloat16")),
        *((f"{u}int{bits}",) * 2 for u in ("", "u") for bits in (8, 16, 32, 64)),
        *((f"float8_{k}", f"float8{k}") for k in ("e4m3fn", "e4m3fnuz", "e5m2")),
        ("float8_e5m2fnuz", "float8e5m2fnuz"),
        ("float32", "float"),
        ("float64", "double"),
    ],
)
def test_every_dtype_replays(record, save_graph, dtype, onnx_name, shape):
    values = (torch.rand(shape) * 100).to(getattr(torch, dtype))
    kind = onnx_name + (str(list(shape)) if shape else "")
    model = save_graph(f"({kind} x) => ({kind} y) {{ y = Identity(x) }}")
    (case,) = conformance.check(model, record(values)).cases
    assert (case.problems, case.worst_error) == ((), 0)


def test_packed_four_bit_floats_are_unpacked():
    from torch_onnx_overlay.conformance import _flattening

    packed = torch.tensor([[0x21, 0x7A]], dtype=torch.uint8).view(
        torch.float4_e2m1fn_x2
    )
    values = _flattening.from_torch("x", packed).numpy()
    assert values.astype(float).tolist() == [[0.5, 1, -1, 6]]


def test_other_library_versions_warn(record, run_check, save_graph):
    header = ', producer_name: "pytorch", producer_version: "1.0"'
    code, _, err = run_check(save_graph(IDENTITY, header), record(torch.ones(2)))
    assert code == 0
    assert f"with torch {torch.__version__}, but" in err


@pytest.mark.parametrize("stamped_by", ["the exporter", "the user"])
def test_the_model_library_is_compared(record, tmp_path, monkeypatch, stamped_by):
    class FromLibrary(torch.nn.ReLU):
        __module__ = "onnx.layers"

    model, args, path = FromLibrary().eval(), (torch.ones(2),), tmp_path / "m.onnx"
    program = torch.onnx.export(model, args, dynamo=True, verbose=False)
    if stamped_by == "the user":
        program.model.metadata_props.clear()
        conformance.stamp_versions(program, model)
    program.save(path)
    monkeypatch.setattr(onnx, "__version__", "0.1")
    (warning,) = conformance.check(path, record(args, model)).warnings
    assert "made with onnx 0.1" in warning


def test_a_missing_provider_is_an_error(record, run_check, save_graph):
    arguments = save_graph(IDENTITY), record(torch.ones(2)), "--provider", "abacus"
    code, out, err = run_check(*arguments)
    assert (code, out) == (2, "")
    assert "provider abacus is not available" in err


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_listed_provider_that_does_not_start_is_an_error(
    record, run_check, save_graph, monkeypatch
):
    listed = ["CUDAExecutionProvider", *onnxruntime.get_available_providers()]
    if listed.count("CUDAExecutionProvider") > 1:
        pytest.skip("this ONNX Runtime has CUDA")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    arguments = save_graph(IDENTITY), record(torch.ones(2)), "--provider", "cuda"
    code, out, err = run_check(*arguments)
    assert (code, out) == (2, "")
    assert "would run on the CPU" in err


@pytest.mark.parametrize("content", [None, b"", b"not a model"])
def test_a_bad_model_gets_one_line(record, run_check, tmp_path, content):
    path = tmp_path / "bad.onnx"
    if content is not None:
        path.write_bytes(content)
    code, _, err = run_check(path, record(torch.ones(2)))
    assert (code, err.count("\n")) == (2, 1)
    assert str(path) in err


def test_check_imports_no_torch_and_status_no_numpy(record, save_graph):
    command = [sys.executable, "-X", "importtime", "-m", "torch_onnx_overlay"]
    check = ["check", save_graph(IDENTITY), record(torch.ones(2))]
    for arguments, heavy in ((check, "torch"), (["status"], "numpy")):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True)
        imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
        assert done.returncode == 0
        assert "torch_onnx_overlay._cli" in imported
        assert heavy not in imported


def test_memory_does_not_grow_with_the_record(record, save_graph):
    model, x = save_graph(IDENTITY), torch.rand(2**19)

    def peak(count):
        path = record(x, extra=[conformance.Inputs(x)] * (count - 1))
        check = conformance.check
        tracemalloc.start()
        try:
            assert check(model, path).passed
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(10) < 1.1 * peak(1)
