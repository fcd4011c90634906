"""Rewriting an optimised LLVM program to use relaxed SIMD. Its answers stay the same."""

import re

_BYTES = "<16 x i8>"
_SELECT = re.compile(
    rf'^  (%"?(\S+?)"?) = select <16 x i1> (\S+), {_BYTES} (.+), {_BYTES} (.+)$', re.MULTILINE
)
_LANE_SELECT = "@llvm.wasm.relaxed.laneselect.v16i8"


def relaxed(program: str) -> str:
    """Choose and look up bytes with one instruction of an x86 processor, where plain SIMD takes more.

    Processors differ in relaxed SIMD only where a lane's mask is mixed, as ours never is, or where a look-up
    is out of range, and there the kernels expect junk.
    """
    choice = (
        rf'  %"mask.\2" = sext <16 x i1> \3 to {_BYTES}\n'
        rf'  \1 = call {_BYTES} {_LANE_SELECT}({_BYTES} \4, {_BYTES} \5, {_BYTES} %"mask.\2")'
    )
    program = _SELECT.sub(choice, program).replace("@llvm.wasm.swizzle", "@llvm.wasm.relaxed.swizzle")
    return f"{program}\ndeclare {_BYTES} {_LANE_SELECT}({_BYTES}, {_BYTES}, {_BYTES})\n"
