import pytest
import torch
from torch.export import Dim

from torch_onnx_overlay.conformance import ConformanceError, Inputs, _archive, record


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a record"


def cases(path):
    with _archive.read(path) as opened:
        return [opened.case(index) for index in range(len(opened))]


def shapes(path):
    return [[tensor.shape for tensor in case.inputs] for case in cases(path)]


def test_each_dim_is_varied_alone_and_all_go_to_one(path):
    names = record(
        Apply(lambda x, y: x + y),
        (torch.randn(2, 6),),
        path,
        kwargs={"y": torch.randn(6)},
        dynamic_shapes={"y": ["n"], "x": {0: Dim("b", max=3), -1: "n"}},
    )
    assert names == [
        *("example", "b=1", "b=3", "n=1", "n=3", "n=7", "n=12", "b=1, n=1")
    ]
    assert shapes(path)[-2:] == [[(2, 12), (12,)], [(1, 1), (1,)]]


def test_derived_dims_keep_their_relation_and_range(path):
    n = Dim("n", min=2, max=4)
    args = (torch.randn(3), torch.randn(7))
    record(Apply(lambda x, y: x), args, path, dynamic_shapes=({0: n}, {0: 2 * n + 1}))
    assert shapes(path) == [[(3,), (7,)], [(2,), (5,)], [(4,), (9,)]]


def test_nested_unnamed_and_int_specs(path):
    record(
        Apply(lambda d, none, k, *rest: d["a"][0] + rest[0] * k),
        ({"a": [torch.randn(2), torch.randn(2)]}, None, 5, torch.randn(2)),
        path,
        dynamic_shapes=(
            {"a": [{0: Dim.AUTO}, {0: Dim.STATIC}]},
            None,
            Dim.DYNAMIC,
            ({0: Dim.DYNAMIC},),
        ),
        sizes=[{"size2": 3, "size5": 9}],
    )
    inputs = cases(path)[1].inputs
    assert [(t.name, t.shape) for t in inputs] == [
        *(("d_a_0", (3,)), ("d_a_1", (2,)), ("k", ()), ("rest_0", (3,)))
    ]
    assert inputs[2].numpy() == 9


def test_a_batch_made_from_one_row_has_distinct_rows_of_the_same_values(path):
    ids = torch.tensor([[5, 6, 7]])
    record(Apply(lambda x: x), ids, path, dynamic_shapes=({0: "b"},), sizes=[{"b": 2}])
    assert cases(path)[1].inputs[0].numpy().tolist() == [[5, 6, 7], [7, 5, 6]]


def test_a_size_that_the_model_refuses_is_left_out_with_a_warning(path):
    model = torch.nn.Conv1d(1, 1, 2)
    with pytest.warns(UserWarning, match="n=1"):
        names = record(model, torch.randn(1, 1, 4), path, dynamic_shapes=({2: "n"},))
    assert names == ["example", "n=2", "n=5", "n=8"]


def test_inputs_and_buffers_are_left_alone(path):
    class Counter(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("calls", torch.zeros(1))

        def forward(self, x):
            return x.add_(self.calls.add_(1))

    model, x = Counter(), torch.zeros(1)
    record(model, x, path, extra=[Inputs(x)])
    assert (model.calls.item(), x.item()) == (0, 0)
    assert [(c.inputs[0].numpy(), c.outputs[0].numpy()) for c in cases(path)] == [
        (0, 1)
    ] * 2


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda x: x + torch.rand(4), {}, "two answers"),
        (lambda x: object(), {}, "output is a object"),
        (lambda x: None, {}, "no tensor"),
        (lambda x: x.to_sparse(), {}, "not a dense tensor"),
        (lambda: 1, {}, "do not fit"),
        (lambda x: x.view(3), {}, "fails on case 'example'"),
        (lambda x: x.view(4), {"dynamic_shapes": ({0: "n"},)}, "no other size"),
        (lambda x: x, {"dynamic_shapes": {"y": {0: "n"}}}, "does not fit"),
        (lambda x: x, {"dynamic_shapes": ({1: "n"},)}, "axis 1"),
        (lambda x: x, {"dynamic_shapes": (None, None)}, "2 entries"),
        (lambda x: x, {"sizes": [{"n": 2}]}, "cannot set n=2"),
        (lambda x: x, {"extra": [torch.ones(4)]}, "must hold Inputs"),
    ],
)
@pytest.mark.filterwarnings("ignore:Left out")
def test_a_refusal_names_its_cause_and_keeps_the_old_file(
    path, function, options, message
):
    path.write_text("old")
    with pytest.raises(ConformanceError, match=message):
        record(Apply(function), torch.ones(4), path, **options)
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_folder_is_named(path):
    with pytest.raises(ConformanceError, match="cannot write the record"):
        record(torch.nn.ReLU(), torch.ones(1), path / "inside")
