"""Getting lanes in and out of registers as each processor would have it. None of this changes an answer.

AVX-512 has 32 registers, and 7 more for masks, which almost any of its instructions can obey. AVX2, like a
browser, has 16 for both. Left alone, LLVM uses neither well in a long run of instructions.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from beggar.engine.jit.lanes import ALIGNMENT, Lanes, Vector, broadcast, features, host_width
from beggar.engine.jit.tracing import operation


def _has_mask_registers(like: Vector) -> bool:
    return like.width == 64 == host_width()


def _through_assembly(builder: Any, value: Any, in_order: bool = False) -> Any:
    """Pass a value through a piece of assembly with no instructions, which LLVM cannot see into."""
    register = "r" if "+simd128" in features() else "^Yk" if value.type.element.width == 1 else "v"
    signature = ir.FunctionType(value.type, [value.type])
    result = builder.asm(signature, "", f"={register},0", [value], side_effect=in_order)
    result.attributes.add("readnone")
    result.attributes.add("nounwind")
    return result


@operation
def pin(x: Any) -> Any:
    """The same lanes, worked out here and now. It emits no instruction.

    LLVM puts off a value until it is needed, and meanwhile spills all that it is made from.
    """

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if x.width == host_width() and (x.width > 16 or "+simd128" in features()):
            return _through_assembly(builder, values[0], in_order=x.bits > 1)
        return values[0]

    return x(x), build


@operation
def hide(x: Any) -> Any:
    """The same lanes. With AVX-512, LLVM then cannot trade one masked instruction on them for several."""

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _through_assembly(builder, values[0]) if _has_mask_registers(x) else values[0]

    return x(x), build


@operation
def keep_in_memory() -> Any:
    """Keep rows in memory across this point, or LLVM holds too many in registers and spills them."""

    def build(_context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        builder.fence("seq_cst", "singlethread")

    return types.void(), build


@operation
def align_stack() -> Any:
    """Call this in a kernel itself. Otherwise LLVM spills lanes across cache lines, at twice the cost."""

    def build(_context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        builder.function.attributes.add("noinline")  # llvmlite drops an alignment that stands alone
        builder.function.attributes.alignstack = ALIGNMENT

    return types.void(), build


# Masks


@operation
def flags(mask: Any) -> Any:
    """A mask in the form that the processor keeps it: bits with AVX-512, and otherwise bytes of -1 or 0."""
    result = mask if _has_mask_registers(mask) else Vector(mask.width, 8, signed=True)
    return result(mask), lambda _context, builder, _signature, values: builder.sext(*values, result.llvm)


@operation
def has_bit(x: Any, bit: Any) -> Any:
    """A mask of the byte lanes in which bit number `bit` is set."""

    def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        # A blend reads only each byte's top bit. LLVM misses that one shift of 16 bits puts it there.
        reads_signs = features() & {"+sse4.1", "+avx2", "+simd128"} and host_width() < 64
        like = Vector(x.width // 2, 16) if reads_signs else x
        distance = broadcast(builder, builder.sub(values[1].type(7), values[1]), like)
        shifted = builder.shl(builder.bitcast(values[0], like.llvm), distance)
        return builder.icmp_signed("<", builder.bitcast(shifted, x.llvm), x.llvm(None))

    return Vector(x.width, 1)(x, types.intp), build


def _masked(plain: str, number: int, number_first: bool = False) -> Callable[[Lanes, Lanes], Lanes]:
    """With mask registers, a subtraction of or from `number`. Without, `plain` takes the mask as -1 or 0."""

    def define(mask: Any, x: Any) -> Any:
        def build(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            if not _has_mask_registers(x):
                return getattr(builder, plain)(values[1], builder.sext(values[0], x.llvm))
            constant = _through_assembly(builder, x.llvm([number] * x.width))
            changed = builder.sub(constant, values[1]) if number_first else builder.sub(values[1], constant)
            return builder.select(values[0], changed, values[1])

        return x(mask, x), build

    return operation(define)


# Each takes a mask or flags, and changes just those lanes of its second argument in one instruction.
add_one = _masked("sub", -1)
subtract_one = _masked("add", 1)
invert = _masked("xor", -1, number_first=True)
