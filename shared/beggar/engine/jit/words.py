"""64-bit words in kernels: as masks that choose without a branch, and as eight cards of a row."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from beggar.engine.jit.compiling import inline
from beggar.engine.jit.tracing import operation

WORD = 8
MAX_BITS = 62  # of a word used as a row of bits, so that no shift reaches the sign
_I8, _I64 = ir.IntType(8), ir.IntType(64)


@inline
def less(x: Any, y: Any) -> Any:
    """A mask: all ones if x < y, and otherwise zero."""
    return -np.int64(x < y)


@inline
def choose(mask: Any, yes: Any, no: Any) -> Any:
    return no ^ ((no ^ yes) & mask)


def _address(context: Any, builder: Any, array: Any, values: Any) -> Any:
    data = context.make_array(array)(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]], source_etype=_I8), _I64.as_pointer())


@operation
def read_word(array: Any, place: Any) -> Any:
    """Eight bytes from any place in an array, the first lowest. There is no bounds check."""

    def build(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values), align=1, typ=_I64)

    return types.int64(array, types.intp), build


@operation
def write_word(array: Any, place: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, values), align=1)

    return types.void(array, types.intp, types.int64), build
