"""The module's memory. A kernel allocates nothing, so each of its arrays has a fixed place.

From address 0 come the arrays that have contents, then the stack, and then the arrays that start as zeros.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from beggar.engine.jit.tracing import operation

T = TypeVar("T")

PAGE = 2**16
STACK_TOP = 2 * PAGE
_ALIGNMENT = 64

blank_sizes: dict[str, int] = {}  # the bytes of each array that starts as zeros, by its symbol


def _symbol(module: Any, array: NDArray[Any]) -> Any:
    name, data = f"array.{id(array)}", bytearray(array.tobytes())
    if name not in module.globals:
        symbol = ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), len(data)), name)
        symbol.align = _ALIGNMENT
        if any(data):
            symbol.initializer, symbol.linkage = symbol.value_type(data), "linkonce_odr"
        else:  # an object file would spell out every zero, so these get their addresses later
            blank_sizes[name] = len(data)
    return module.globals[name]


def _lower(context: Any, builder: Any, value: Any) -> Any:
    kind = numba.typeof(value)
    if isinstance(value, tuple):
        return context.make_tuple(builder, kind, [_lower(context, builder, part) for part in value])
    if not isinstance(value, np.ndarray):
        return context.get_constant_generic(builder, kind, value)
    array = context.make_array(kind)(context, builder)
    shape, strides = (
        [context.get_constant(types.intp, n) for n in ns] for ns in (value.shape, value.strides)
    )
    data = builder.bitcast(_symbol(builder.module, value), array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=value.itemsize, meminfo=None
    )
    return array._getvalue()


def static(value: T) -> Callable[[], T]:
    """Put an array, or a tuple of arrays and numbers, in the module. A kernel calls the result to get it."""

    def get() -> Any:
        return numba.typeof(value)(), lambda context, builder, *_: _lower(context, builder, value)

    return cast(Callable[[], T], operation(get))


def blank_addresses() -> tuple[dict[str, int], int]:
    """Where each array of zeros lies, and the pages that the whole memory takes."""
    addresses, end = {}, STACK_TOP
    for name, size in blank_sizes.items():
        addresses[name] = end
        end += -(-size // _ALIGNMENT) * _ALIGNMENT
    return addresses, end // PAGE + 1
