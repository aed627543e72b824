"""benchdock.call: arrays of any layout, errors, and the GIL."""

import gc
import threading
import weakref

import numpy as np
import pytest
from product import BUILD, PROGRAM, execute

import benchdock

benchdock.load_plugin(BUILD / "test_plugins/doubling.so")
benchdock.load_plugin(BUILD / "test_plugins/inspecting.so")
GRID = np.arange(24.0).reshape(4, 6)


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self):
        return self.array.__dlpack__()


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    moved = np.zeros(array.nbytes + 1, "u1")[1:].view(array.dtype).reshape(array.shape)
    moved[:] = array
    return moved


STRIDED = [GRID.T, GRID[::2, 1::2], GRID[::-1], GRID[:0], GRID[:, :0], GRID[:1, :1]]
AWKWARD = [
    read_only(GRID.copy()),
    GRID.astype(">f8"),
    np.broadcast_to(GRID[0], (3, 6)),
    unaligned(GRID),
    GRID.tolist(),
]


@pytest.mark.parametrize("x", [GRID, *STRIDED, *AWKWARD])
def test_any_layout_gives_the_right_answer(x):
    assert np.array_equal(benchdock.call("doubling.twice", x), 2 * np.asarray(x))


@pytest.mark.parametrize("x", [GRID, *STRIDED])
def test_so_does_anything_with_dlpack(x):
    assert np.array_equal(benchdock.call("doubling.twice", x=OnlyDLPack(x)), 2 * x)


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDLPack, read_only])
def test_a_compact_array_is_not_copied(wrap):
    x = GRID.copy()
    seen = benchdock.call("inspecting.addresses", wrap(x))
    assert seen["x_address"] == x.ctypes.data
    assert seen["y_address"] == seen["y"].ctypes.data


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "u8", "f2", "f4", "f8"])
def test_each_type_comes_back_as_it_went(dtype):
    x = np.array([0, 1, 1], dtype)
    echoed = benchdock.call("doubling.echo", [x, x[0]], count=np.int32(5), threads=None)
    assert echoed["count"] == 5
    assert [(each.dtype, each.tolist()) for each in echoed["tensors"]] == [
        (x.dtype, x.tolist()),
        (x.dtype, 0),
    ]


def test_a_result_outlives_later_calls_and_does_not_hold_its_input():
    x = np.ones(3)
    watched = weakref.ref(x)
    first = benchdock.call("doubling.twice", x)[1:]
    del x
    for value in range(3):
        benchdock.call("doubling.twice", np.full(3, float(value)))
    gc.collect()
    assert first.tolist() == [2, 2]
    assert watched() is None


def test_an_argument_that_is_left_out_is_its_default_again():
    assert benchdock.call("doubling.echo", [GRID], count=9)["count"] == 9
    assert benchdock.call("doubling.echo", [GRID])["count"] == 3


def test_a_bundled_op_is_found_by_name_and_agrees_with_the_command():
    x = benchdock.call("truncated_normal.sample", shape=[2, 3], min=0, seed=7, threads=1)
    execute(
        PROGRAM, "call", "truncated_normal.sample", "shape=[2,3]", "min=0", "seed=7", "--out=x.npy"
    )
    assert np.array_equal(x, np.load("x.npy"))


def test_a_stream_is_read_into_its_parts():
    labels = np.array([0, 0, 0, 1] * 50)
    kept = benchdock.call("resampling.rejection_resample", labels, [0.0, 1.0], take=5)
    assert kept["classes"].tolist() == kept["elements"].tolist() == [1] * 5


@pytest.mark.parametrize(
    ("kind", "message", "op", "named"),
    [
        (benchdock.Error, "doubling.twice: x needs an axis", "doubling.twice", {"x": 1.0}),
        (benchdock.Error, "the argument x is missing", "doubling.twice", {}),
        (
            benchdock.Skipped,
            "floats_only declines",
            "doubling.twice",
            {"x": GRID, "impl": "floats_only"},
        ),
        (benchdock.InputError, 'did you mean "doubling.twice"', "doubling.twise", {}),
        (benchdock.InputError, 'no plugin "nowhere"', "nowhere.op", {}),
        (benchdock.InputError, 'did you mean "count"', "doubling.echo", {"cuont": 1}),
        (
            benchdock.InputError,
            'no implementation "fast"',
            "doubling.twice",
            {"x": GRID, "impl": "fast"},
        ),
        (TypeError, "cannot hold complex128", "doubling.twice", {"x": GRID * 1j}),
        (TypeError, "a dict is no number", "doubling.twice", {"x": {}}),
        (TypeError, "no mask", "doubling.twice", {"x": np.ma.array(GRID, mask=GRID > 3)}),
        (benchdock.Error, "stack them", "doubling.twice", {"x": [GRID, GRID]}),
        (ValueError, "64 bits", "doubling.echo", {"tensors": GRID, "count": 2**70}),
    ],
)
def test_an_error_names_its_cause(kind, message, op, named):
    with pytest.raises(kind, match=message):
        benchdock.call(op, **named)


def test_the_gil_is_released():
    """The op returns only once this thread has seen it start, and has answered."""
    flags = np.zeros(2, "i4")
    waiting = threading.Thread(target=benchdock.call, args=("inspecting.handshake", flags))
    waiting.start()
    while flags[0] == 0:
        pass
    flags[1] = 1
    waiting.join()
    assert flags[0] == 2


def test_an_implementation_in_python_that_returns_its_input_gives_a_copy(write_plugin):
    benchdock.load_plugin(
        write_plugin("echoing.py", 'plugin.impl("doubling.twice", "same")(lambda x: x)')
    )
    x = GRID.copy()
    y = benchdock.call("doubling.twice", x, impl="same")
    assert np.array_equal(x, y) and not np.shares_memory(x, y)


def test_an_implementation_in_python_can_harm_no_array_of_the_callers(write_plugin):
    body = """
        import numpy as np
        workspace = np.empty(2)
        plugin.impl("doubling.twice", "reuses")(lambda x: np.add(x, x, workspace))
        plugin.impl("doubling.twice", "in_place")(lambda x: np.add(x, x, x))
        @plugin.impl("doubling.twice", "interrupted")
        def interrupted(x):
            raise KeyboardInterrupt
        """
    benchdock.load_plugin(write_plugin("thrifty.py", body))
    first, _ = (
        benchdock.call("doubling.twice", [x, x], impl="reuses") for x in (1.0, np.float32(5))
    )
    assert first.tolist() == [2, 2]
    with pytest.raises(benchdock.Error, match="read-only"):
        benchdock.call("doubling.twice", GRID, impl="in_place")
    with pytest.raises(KeyboardInterrupt):
        benchdock.call("doubling.twice", GRID, impl="interrupted")
