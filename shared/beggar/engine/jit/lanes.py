"""LLVM vectors as a numba type. LLVM picks AVX-512, AVX2 or NEON instructions for the host.

In a kernel or a traced function, lanes take Python's integer operators, with a scalar on either side if
need be. Comparing gives a mask for `where`. In memory, lanes are the elements of an array from `rows`,
whose type carries the width, so numba compiles and caches each width apart.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from beggar.engine.jit.tracing import operation, write

Lanes: TypeAlias = Any  # exists only inside compiled code
Rows: TypeAlias = NDArray[np.void]

WIDTHS = (16, 32, 64)
WINDOW = 16  # the bytes that one byte-shuffle instruction can choose from, on every processor
ALIGNMENT = 64  # of a cache line
_I32 = ir.IntType(32)


def features() -> set[str]:
    """What the code is compiled for: the host, unless NUMBA_CPU_FEATURES says otherwise."""
    return set(cpu_target.target_context.codegen().magic_tuple()[2].split(","))


def host_width() -> int:
    return 64 if "+avx512bw" in features() else 32 if "+avx2" in features() else 16


def rows(count: int, element: DTypeLike, width: int) -> Rows:
    """Zeroed rows of lanes, aligned to a cache line. Python sees the lanes as `array["lane"]`."""
    row = np.dtype([("lane", element, (width,))])
    raw = np.zeros(count * row.itemsize + ALIGNMENT, np.uint8)
    return raw[-raw.ctypes.data % ALIGNMENT :][: count * row.itemsize].view(row)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int, bits: int, signed: bool = False) -> None:
        self.width, self.bits, self.signed = width, bits, signed
        self.llvm = ir.VectorType(ir.IntType(bits), width)
        super().__init__(f"Vector<{width} x {'i' if signed else 'u'}{bits}>")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_I32, len(picks))(picks))


def broadcast(builder: Any, value: Any, like: Vector) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    resize = builder.trunc if value.type.width > like.bits else builder.zext
    first = builder.insert_element(like.llvm(None), resize(value, like.llvm.element), _I32(0))
    return _shuffle(builder, first, first, [0] * like.width)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


# Operators


def _lanes_among(x: Any, y: Any) -> Vector | None:
    """The type of two operands: lanes of one type, or lanes and a scalar."""
    vectors = {operand for operand in (x, y) if not isinstance(operand, types.Integer)}
    return next((vector for vector in vectors if isinstance(vector, Vector) and len(vectors) == 1), None)


def _define(function: Any, emit: Callable[[Any, Vector, Any, Any], Any], compares: bool = False) -> None:
    def result(x: Any, y: Any) -> Vector | None:
        like = _lanes_among(x, y)
        return Vector(like.width, 1) if like is not None and compares else like

    def build(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        like = next(operand for operand in signature.args if isinstance(operand, Vector))
        return emit(builder, like, *(broadcast(builder, value, like) for value in values))

    type_callable(function)(lambda _: result)
    for operands in ((Vector, Vector), (Vector, types.Integer), (types.Integer, Vector)):
        lower_builtin(function, *operands)(build)


def _define_arithmetic(function: Any, signed: str, unsigned: str) -> None:
    _define(function, lambda builder, like, x, y: getattr(builder, signed if like.signed else unsigned)(x, y))


def _define_comparison(function: Any, sign: str) -> None:
    def emit(builder: Any, like: Vector, x: Any, y: Any) -> Any:
        return (builder.icmp_signed if like.signed else builder.icmp_unsigned)(sign, x, y)

    _define(function, emit, compares=True)


def _llvm_call(builder: Any, name: str, like: Vector, x: Any, y: Any) -> Any:
    sign = "s" if like.signed else "u"
    return _call(builder, f"llvm.{sign}{name}.v{like.width}i{like.bits}", like.llvm, x, y)


def _llvm_function(name: str) -> Callable[[Lanes, Lanes], Lanes]:
    def function(x: Lanes, y: Lanes) -> Lanes:
        return write(function, x, y)

    _define(function, lambda builder, like, x, y: _llvm_call(builder, name, like, x, y))
    return function


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    _define_arithmetic(getattr(operator, _name), _name, _name)
_define_arithmetic(operator.lshift, "shl", "shl")
_define_arithmetic(operator.rshift, "ashr", "lshr")
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define_comparison(getattr(operator, _name), _sign)
type_callable(operator.invert)(lambda _: lambda x: x if isinstance(x, Vector) else None)
lower_builtin(operator.invert, Vector)(lambda _context, builder, _signature, values: builder.not_(*values))

minimum = _llvm_function("min")
maximum = _llvm_function("max")
add_capped = _llvm_function("add.sat")  # a sum that does not fit gives the greatest value that does
subtract_floored = _llvm_function("sub.sat")  # and here, the least


@operation
def where(mask: Any, x: Any, y: Any) -> Any:
    """`x` where the mask is set, and otherwise `y`. The signs of bytes can serve as a mask."""
    like = x if isinstance(x, Vector) else y

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        choice = arguments[0] if mask.bits == 1 else builder.icmp_signed("<", arguments[0], mask.llvm(None))
        return builder.select(choice, *(broadcast(builder, value, like) for value in arguments[1:]))

    return like(mask, x, y), build


@operation
def high_product(x: Any, factor: Any) -> Any:
    """The upper half of each unsigned product."""
    wide = Vector(x.width, 2 * x.bits)

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        product = builder.mul(*(builder.zext(broadcast(builder, value, x), wide.llvm) for value in values))
        return builder.trunc(builder.lshr(product, wide.llvm([x.bits] * x.width)), x.llvm)

    return x(x, factor), build


def _cast_to(bits: int, signed: bool) -> Callable[..., Any]:
    def cast(vector: Any) -> Any:
        result = Vector(vector.width, bits, signed)
        resize = "trunc" if bits <= vector.bits else "sext" if vector.signed else "zext"
        return result(vector), lambda _c, builder, _s, values: getattr(builder, resize)(*values, result.llvm)

    return operation(cast)


i8 = _cast_to(8, signed=True)
u8, u16, u32 = (_cast_to(bits, signed=False) for bits in (8, 16, 32))


def _view_as(bits: int, signed: bool) -> Callable[..., Any]:
    def view(vector: Any) -> Any:
        result = Vector(vector.width * vector.bits // bits, bits, signed)
        return result(vector), lambda _c, builder, _s, values: builder.bitcast(*values, result.llvm)

    return operation(view)


# The same bits, cut into lanes of another size. The lower part of a wide lane is the earlier narrow one.
view_i8 = _view_as(8, signed=True)
view_u8, view_u16, view_u32 = (_view_as(bits, signed=False) for bits in (8, 16, 32))


# Memory


def _row_type(array: Any) -> Vector:
    lanes = array.dtype.typeof("lane")
    return Vector(lanes.shape[0], lanes.dtype.bitwidth, lanes.dtype.signed)


def _address(context: Any, builder: Any, array: Any, values: Any) -> Any:
    row = _row_type(array).llvm
    data = context.make_array(array)(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, row.as_pointer()), [values[1]], source_etype=row)


@operation
def load(array: Any, row: Any) -> Any:
    vector = _row_type(array)

    def build(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, values), align=1, typ=vector.llvm)

    return vector(array, types.intp), build


@operation
def store(array: Any, row: Any, value: Any) -> Any:
    vector = _row_type(array)
    if isinstance(value, Vector) and value != vector:
        return None

    def build(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(
            broadcast(builder, values[2], vector), _address(context, builder, array, values), align=1
        )

    return types.void(array, types.intp, value), build


@operation
def width_of(array: Any) -> Any:
    width = _row_type(array).width
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, width)


# Across lanes


@operation
def count_lanes(mask: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        count = builder.ctpop(builder.bitcast(values[0], ir.IntType(mask.width)))
        return builder.zext(count, ir.IntType(64))

    return types.int64(mask), build


@operation
def count_before(mask: Any) -> Any:
    """For each lane that is set in the mask, how many lower lanes are."""
    result = Vector(mask.width, 8, signed=True)

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        lanes, zero = range(mask.width), result.llvm(None)
        if mask.width == 64 and "+avx512vbmi2" in features():
            numbers = result.llvm(list(lanes))
            return _call(builder, "llvm.x86.avx512.mask.expand.v64i8", result.llvm, numbers, numbers, *values)
        own = total = builder.zext(values[0], result.llvm)
        for span in (2**power for power in range(mask.width.bit_length() - 1)):
            if span < WINDOW:  # a shuffle is quick if it stays within each window
                picks = [lane - span if lane % WINDOW >= span else mask.width for lane in lanes]
            else:  # the total of the stretch before
                picks = [lane // span * span - 1 if lane & span else mask.width for lane in lanes]
            total = builder.add(total, _shuffle(builder, total, zero, picks))
        return builder.sub(total, own)

    return result(mask), build


def _look_up(builder: Any, table: Any, picks: Any) -> Any:
    """`table[pick]` in every lane, with the widest byte shuffle that the processor has."""
    width, has = picks.type.count, features()
    if table.type.count > WINDOW:
        return _call(builder, "llvm.x86.avx512.permvar.qi.512", picks.type, table, picks)
    instructions = {
        64: "+avx512bw" in has and "llvm.x86.avx512.pshuf.b.512",
        32: "+avx2" in has and "llvm.x86.avx2.pshuf.b",
        16: ("+ssse3" in has and "llvm.x86.ssse3.pshuf.b.128")
        or ("+simd128" in has and "llvm.wasm.swizzle")
        or (builder.module.triple.startswith(("aarch64", "arm64")) and "llvm.aarch64.neon.tbl1.v16i8"),
    }
    if name := instructions[width]:
        repeated = _shuffle(builder, table, table, [lane % WINDOW for lane in range(width)])
        return _call(builder, name, picks.type, repeated, picks)
    if width > WINDOW:
        low, high = (list(range(first, first + width // 2)) for first in (0, width // 2))
        halves = (_look_up(builder, table, _shuffle(builder, picks, picks, half)) for half in (low, high))
        return _shuffle(builder, next(halves), next(halves), low + high)
    result = picks
    for lane in map(_I32, range(WINDOW)):
        pick = builder.and_(builder.extract_element(picks, lane), picks.type.element(WINDOW - 1))
        result = builder.insert_element(result, builder.extract_element(table, pick), lane)
    return result


def _window(array: Any) -> int:
    """VBMI, a later part of AVX-512, can choose from a whole row."""
    return 64 if _row_type(array).width == 64 and "+avx512vbmi" in features() else WINDOW


@operation
def within_window(array: Any, _count: Any) -> Any:
    """How many of so many bytes `pick_bytes` can choose from."""

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.smin.i64", values[1].type, values[1], values[1].type(_window(array)))

    return types.int64(array, types.int64), build


@operation
def pick_bytes(array: Any, row: Any, first: Any, picks: Any) -> Any:
    """Lane i gets the byte `first + picks[i]` on from the start of a row; junk outside the window."""

    def build(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        byte, window = ir.IntType(8), ir.VectorType(ir.IntType(8), _window(array))
        start = builder.bitcast(_address(context, builder, array, values), byte.as_pointer())
        address = builder.bitcast(builder.gep(start, [values[2]], source_etype=byte), window.as_pointer())
        return _look_up(builder, builder.load(address, align=1, typ=window), values[3])

    return _row_type(array)(array, types.intp, types.intp, picks), build
