import numba
import numpy as np
import pytest

from beggar.engine.jit import lanes
from beggar.engine.jit.lanes import load, store
from beggar.engine.jit.registers import add_one, flags, invert, subtract_one
from beggar.engine.jit.tracing import traced


@traced
def change_the_negative(rows):
    x = load(rows, 0)
    for row, change in enumerate((add_one, subtract_one, invert), 1):
        store(rows, row, change(flags(x < 0), x))


@traced
def magnitude(number):
    return number if number > 0 else 0 - number


@pytest.mark.parametrize("width", [16, 64])
def test_masked_instructions_change_only_their_lanes(width):
    rows, x = lanes.rows(4, np.int8, width), np.linspace(-127, 127, width).astype(np.int8)
    rows["lane"][0] = x
    numba.njit(lambda rows: change_the_negative(rows))(rows)
    assert (rows["lane"][1:] == np.where(x < 0, [x + 1, x - 1, ~x], x)).all()


def test_a_branch_on_a_value_of_the_kernel_is_refused():
    with pytest.raises(Exception, match="cannot branch"):
        numba.njit(lambda number: magnitude(number))(1)
