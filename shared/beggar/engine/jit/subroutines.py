"""Compiling the functions that kernels call, with no more work than they need.

Left alone, numba makes machine code for each of them, though only the copy linked into a kernel ever runs.
It also compiles each one anew for every constant that is passed to it. Together those double a first start.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _NoMachineCode:
    """numba's code generator, except that it never hands a module on to be run."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)

    def _add_module(self, _module: Any) -> None: ...

    def set_env(self, _name: str, _environment: Any) -> None: ...


class _SubroutineCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        generator = self.state.targetctx.codegen()
        self.state.library = generator._library_class(_NoMachineCode(generator), function.__qualname__)
        return super().compile_extra(function)


class Subroutine(CPUDispatcher):  # type: ignore[misc]
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, None, options | {"no_cpython_wrapper": True}, _SubroutineCompiler)

    def get_call_template(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        _, arguments = self._compiler.fold_argument_types(arguments, keywords)
        return super().get_call_template(tuple(map(types.unliteral, arguments)), {})
