import copy
import random
import types

import numpy as np
import pytest
import torch
from torch.export import Dim

from torch_onnx_overlay.conformance import (
    ConformanceError,
    Inputs,
    _archive,
    _sizes,
    _state,
    record,
)


class Apply(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a record"


@pytest.fixture(params=["the exporter's binder", "torch.export's"])
def either_binder(request, monkeypatch):
    if request.param == "torch.export's":
        monkeypatch.setattr(_sizes, "_BINDER", "torch.onnx.no_such_module")


def cases(path):
    with _archive.read(path) as opened:
        return [opened.case(index) for index in range(len(opened))]


def shapes(path):
    return [[tensor.shape for tensor in case.inputs] for case in cases(path)]


def test_each_dim_is_varied_alone_and_all_go_to_one(path, either_binder):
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


def test_derived_dims_keep_their_relation_and_range(path, either_binder):
    n = Dim("n", min=2, max=4)
    args = (torch.randn(3), torch.randn(7))
    record(Apply(lambda x, y: x), args, path, dynamic_shapes=({0: n}, {0: 2 * n + 1}))
    assert shapes(path) == [[(3,), (7,)], [(2,), (5,)], [(4,), (9,)]]


def test_nested_unnamed_and_int_specs(path, either_binder):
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


def test_an_argument_without_a_spec_is_static(path, either_binder):
    args, specs = ([torch.ones(2)], torch.ones(3)), {"y": {0: "n"}}
    record(Apply(lambda x, y: y), args, path, dynamic_shapes=specs, sizes=[{"n": 5}])
    assert shapes(path)[1] == [(2,), (5,)]


def test_keywords_out_of_order_get_their_own_specs(path, either_binder):
    kwargs = {"z": torch.ones(2), "y": [torch.ones(3), torch.ones(4)]}
    specs = ([None, {0: "a"}], {0: "b"})
    options = {"kwargs": kwargs, "dynamic_shapes": specs, "sizes": [{"a": 7, "b": 8}]}
    record(Apply(lambda y, z: z), (), path, **options)
    assert shapes(path)[1] == [(8,), (3,), (7,)]


def test_specs_may_be_keyed_by_input_names(path):
    record(
        Apply(lambda x, pair: x),
        (torch.ones(2), [torch.ones(3), torch.ones(4)]),
        path,
        input_names=["ids", "key", "value"],
        dynamic_shapes={"value": {0: "a"}, "ids": {0: "b"}},
        sizes=[{"a": 7, "b": 8}],
    )
    assert shapes(path)[1] == [(8,), (3,), (7,)]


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


class Restless(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.nn.Embedding(5, 8, max_norm=0.5)
        self.scale, self.shift = (torch.nn.Parameter(torch.ones(8)) for _ in range(2))
        self.total, self.calls, self.history = torch.zeros(8), 0, {"ids": []}
        self.cache = types.SimpleNamespace(layers=[types.SimpleNamespace(keys=None)])
        self.generator = torch.Generator()

    def forward(self, ids):
        self.scale.data = self.scale * 2
        self.shift.requires_grad_(False).data[:2] += 1
        torch.add(self.total, 1, out=self.total)
        self.calls += 1
        self.history["ids"].append(ids)
        self.cache.layers[0].keys = self.last = self.table(ids)
        self.norm = torch.nn.LayerNorm(8)
        torch.rand(1), torch.rand(1, generator=self.generator)
        random.random(), np.random.rand()
        return self.total, self.last * self.scale.data[ids.max()] * self.calls


def random_state(model):
    own = model.generator.get_state().tolist(), torch.get_rng_state().tolist()
    return own, random.getstate(), np.random.get_state()[2]


@pytest.mark.parametrize("fails", [False, True])
def test_weights_attributes_and_the_random_state_are_left_alone(path, fails):
    model, ids = Restless(), torch.arange(5)
    weights, state = copy.deepcopy(model.state_dict()), random_state(model)
    attributes, address = dict(vars(model)), model.scale.data_ptr()
    if fails:
        with pytest.raises(ConformanceError, match="fails on case 'extra 1'"):
            record(model, ids, path, extra=[Inputs(ids + 9)])
    else:
        record(model, ids, path, extra=[Inputs(ids)])
        assert [c.outputs[0].numpy().tolist() for c in cases(path)] == [[1] * 8] * 2
    torch.testing.assert_close(model.state_dict(), weights, rtol=0, atol=0)
    assert vars(model) == attributes
    assert (model.history, model.cache.layers[0].keys) == ({"ids": []}, None)
    assert (model.total.any(), model.shift.requires_grad) == (False, True)
    assert (model.scale.data_ptr(), random_state(model)) == (address, state)


@pytest.mark.skipif(not _state._CAN_WATCH, reason="this torch copies every weight")
def test_only_a_weight_that_is_written_to_is_copied(path, monkeypatch):
    clone, copied = torch.UntypedStorage.clone, []
    monkeypatch.setattr(
        torch.UntypedStorage, "clone", lambda s: copied.append(len(s)) or clone(s)
    )
    table = torch.nn.Embedding(5, 8, max_norm=0.5)
    record(torch.nn.Sequential(table, torch.nn.Linear(8, 99)), torch.arange(5), path)
    assert set(copied) == {table.weight.nbytes}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Apply(lambda x: torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,))),
        lambda: torch.compile(torch.nn.Linear(4, 2), backend="eager", fullgraph=True),
        lambda: torch.nn.Sequential(torch.nn.LazyLinear(2), torch.nn.LazyBatchNorm1d()),
        lambda: torch.nn.TransformerEncoderLayer(4, 2, 8, batch_first=True),
        lambda: torch.nn.GRU(4, 2),
        lambda: torch.nn.utils.spectral_norm(torch.nn.Linear(4, 2)),
        torch.inference_mode()(lambda: torch.nn.Linear(4, 2)),
    ],
)
def test_watching_for_writes_changes_no_answer(path, make):
    model, x = make().eval(), torch.randn(2, 3, 4)
    record(model, x, path)
    with torch.no_grad():
        expected = torch.utils._pytree.tree_leaves(model(x))[0]
    np.testing.assert_allclose(cases(path)[0].outputs[0].numpy(), expected, atol=1e-6)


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
        (
            lambda x: x,
            {"dynamic_shapes": {"x": "n"}},
            "does not fit",
        ),
        (lambda x: x, {"dynamic_shapes": (None, None)}, "does not fit"),
        (lambda x: x, {"sizes": [{"n": 2}]}, "cannot set n=2"),
        (lambda x: x, {"extra": [torch.ones(4)]}, "must hold Inputs"),
    ],
)
@pytest.mark.filterwarnings("ignore:Left out")
def test_a_refusal_names_its_cause_and_keeps_the_old_file(
    path, either_binder, function, options, message
):
    path.write_text("old")
    with pytest.raises(ConformanceError, match=message):
        record(Apply(function), torch.ones(4), path, **options)
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_an_axis_beyond_the_rank_is_treated_as_the_export_treats_it(path, monkeypatch):
    call = torch.nn.ReLU(), torch.ones(4), path
    with pytest.warns(UserWarning, match="Axis 1"):
        assert record(*call, dynamic_shapes=({1: "n"},)) == ["example"]
    monkeypatch.setattr(_sizes, "_BINDER", "torch.onnx.no_such_module")
    with pytest.raises(ConformanceError, match="axis 1"):
        record(*call, dynamic_shapes=({1: "n"},))


def test_a_missing_folder_is_named(path):
    with pytest.raises(ConformanceError, match="cannot write the record"):
        record(torch.nn.ReLU(), torch.ones(1), path / "inside")
