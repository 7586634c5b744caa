import onnx
import pytest

from torch_onnx_overlay import _cli


@pytest.fixture
def run_check(capsys):
    """Run the command; return its exit code, stdout and stderr."""

    def run(*argv):
        capsys.readouterr()
        code = _cli.main(["check", *map(str, argv)])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def save_graph(tmp_path):
    """Save a graph in ONNX's text syntax as a model, with optional header fields."""

    def save(graph, header=""):
        path = tmp_path / "the model.onnx"
        text = f'<ir_version: 10, opset_import: ["": 21]{header}> main {graph}'
        onnx.save(onnx.parser.parse_model(text), path)
        return path

    return save
