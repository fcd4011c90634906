"""From kernels to a WebAssembly module.

LLVM's object file is a valid module as it stands, as long as it needs nothing from another. So there is
no linker: the module imports only its memory and its stack pointer.
"""

import inspect
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from beggar.engine.jit.wasm import memory, target

SECTION = "beggar"  # a custom section, which holds JSON for the page's script
_NUMBER, _WHOLE = ir.DoubleType(), ir.IntType(64)


def _export(library: Any, entry: Any) -> None:
    """Wrap a kernel of whole numbers as a function of JavaScript's numbers."""
    context, name = cpu_target.target_context, entry.__name__
    parameters = (types.int64,) * len(inspect.signature(entry.py_func).parameters)
    entry.compile(types.int64(*parameters))
    compiled = entry.overloads[parameters]
    module = library.create_ir_module(name)
    wrapper = ir.Function(module, ir.FunctionType(_NUMBER, [_NUMBER] * len(parameters)), name)
    builder = ir.IRBuilder(wrapper.append_basic_block())
    arguments = [builder.fptosi(argument, _WHOLE) for argument in wrapper.args]
    status, result = context.call_conv.call_function(
        builder, context.declare_function(module, compiled.fndesc), types.int64, parameters, arguments
    )
    with builder.if_then(status.is_error):
        builder.unreachable()  # a trap, which the script sees as an exception
    builder.ret(builder.sitofp(result, _NUMBER))
    library.add_linking_library(compiled.library)
    library.add_ir_module(module)


def _optimised(text: str, exports: set[str]) -> str:
    module = llvm.parse_assembly(text)
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in exports:
            symbol.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(target.machine(), tuning)
    passes.getModulePassManager().run(module, passes)
    return str(module)


def _placed(text: str, addresses: dict[str, int]) -> str:
    """Give the blank arrays their addresses. Until now they were symbols, which LLVM knows cannot overlap."""
    text = re.sub(r"^@array\.\d+ = external .*$", "", text, flags=re.MULTILINE)
    places = {f"@{name}": f"inttoptr (i32 {address} to ptr)" for name, address in addresses.items()}
    return re.sub(r"@array\.\d+", lambda symbol: places.get(symbol[0], symbol[0]), text)


def _varying_length(number: int) -> bytes:
    """LEB128."""
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varying_length(number >> 7)


def _custom_section(facts: dict[str, Any]) -> bytes:
    contents = _varying_length(len(SECTION)) + SECTION.encode() + json.dumps(facts).encode()
    return b"\0" + _varying_length(len(contents)) + contents


def link(entries: Iterable[Callable[..., int]]) -> str:
    """An optimised LLVM program that exports each entry under its own name."""
    library, exports = cpu_target.target_context.codegen().create_library("browser"), set()
    with global_compiler_lock:
        for entry in entries:
            _export(library, entry)
            exports.add(entry.__name__)
        library.finalize()
    program = _placed(_optimised(library.get_llvm_str(), exports), memory.blank_addresses()[0])
    for name in exports:
        heading = rf"^(define .* @{name}\(.*) {{$"
        program = re.sub(heading, rf'\1 "wasm-export-name"="{name}" {{', program, flags=re.MULTILINE)
    return program


def emit(program: str, features: str, facts: dict[str, Any]) -> bytes:
    """The module. It carries the facts, and the size of its memory, in a custom section."""
    code: bytes = target.machine(features).emit_object(llvm.parse_assembly(program))
    return code + _custom_section(facts | {"pages": memory.blank_addresses()[1], "stack": memory.STACK_TOP})
