"""Parts of kernels that Python runs once, while the kernel is compiled, to write out their instructions.

In a `traced` function the kernel's values are stand-ins, and each operator or `operation` on them writes an
instruction. All else is ordinary Python that is over before the kernel runs: a loop is unrolled, a list holds
values in registers, and an `if` cannot ask about a stand-in. For long runs of instructions with no branch,
this compiles sooner than `inline`, and LLVM gets them in the order written.
"""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, TypeVar, cast

from numba import typeof, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])
Build = Callable[[Any, Any, Any, Any], Any]  # numba's context, an LLVM builder, a signature and LLVM values

# numba's context and the builder to write with; None while numba only asks for a type
_writer: ContextVar[tuple[Any, Any] | None] = ContextVar("writer")


class _StandIn:
    def __init__(self, kind: Any, value: Any) -> None:
        self.kind, self.value = kind, value

    def __bool__(self) -> bool:
        raise TypeError("a traced function cannot branch on a value of the kernel")


def _stand_in(kind: Any, value: Any) -> Any:
    """A tuple of the kernel's becomes a tuple of stand-ins."""
    if not isinstance(kind, types.BaseTuple):
        return _StandIn(kind, value)
    writer = _writer.get()
    values = cgutils.unpack_tuple(writer[1], value) if writer else [None] * len(kind)
    parts = map(_stand_in, kind, values)
    return kind.instance_class(*parts) if isinstance(kind, types.BaseNamedTuple) else tuple(parts)


def _kind_of(thing: Any) -> Any:
    if isinstance(thing, tuple):
        return types.BaseTuple.from_types(list(map(_kind_of, thing)), type(thing))
    return thing.kind if isinstance(thing, _StandIn) else typeof(thing)


def _value_of(context: Any, builder: Any, thing: Any, kind: Any) -> Any:
    if isinstance(thing, tuple):
        parts = [_value_of(context, builder, *part) for part in zip(thing, kind, strict=True)]
        return context.make_tuple(builder, kind, parts)
    if isinstance(thing, _StandIn):
        return context.cast(builder, thing.value, thing.kind, kind)
    return context.get_dummy_value() if thing is None else context.get_constant(kind, thing)


@cache
def _signature(function: Any, kinds: tuple[Any, ...]) -> Any:
    context = cpu_target.typing_context
    if signature := context.resolve_function_type(context.resolve_value_type(function), kinds, {}):
        return signature
    raise TypeError(f"{function.__name__} does not take {kinds}")


def write(function: Callable[..., Any], *arguments: Any) -> Any:
    """Write a call to a function that numba knows, and return a stand-in for its result."""
    signature, value = _signature(function, tuple(map(_kind_of, arguments))), None
    if writer := _writer.get():
        context, builder = writer
        values = [_value_of(context, builder, *pair) for pair in zip(arguments, signature.args, strict=True)]
        value = context.get_function(function, signature)(builder, values)
    return _stand_in(signature.return_type, value)


def _define_operator(name: str) -> None:
    function = getattr(operator, f"__{name}__")
    setattr(_StandIn, f"__{name}__", lambda *operands: write(function, *operands))
    setattr(_StandIn, f"__r{name}__", lambda right, left: write(function, left, right))


for _name in "add sub mul floordiv and or xor invert lshift rshift lt le gt ge eq ne".split():  # noqa: SIM905
    _define_operator(_name)


def _register(function: Callable[..., Any], define: Callable[..., tuple[Any, Build] | None]) -> None:
    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: tuple[Any, ...], _keywords: Any) -> Any:
            return (definition := define(*kinds)) and definition[0]

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cast(tuple[Any, Build], define(*signature.args))[1](context, builder, signature, values)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(build)


def operation(define: Callable[..., tuple[Any, Build] | None]) -> Callable[..., Any]:
    """An instruction for kernels and traced functions, defined as for numba's `intrinsic`.

    `define` takes the types of the arguments. It returns a signature and what builds the instruction.
    """

    @wraps(define)
    def function(*arguments: Any) -> Any:
        return write(function, *arguments)

    _register(function, define)
    return function


def traced(function: Function) -> Function:
    """Let kernels call a traced function. One that only other traced functions call needs no decorator."""

    def run(writer: tuple[Any, Any] | None, kinds: Any, values: Any) -> Any:
        outer = _writer.set(writer)
        try:
            return function(*map(_stand_in, kinds, values))
        finally:
            _writer.reset(outer)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = run((context, builder), signature.args, values)
        return _value_of(context, builder, result, signature.return_type)

    @cache
    def define(*kinds: Any) -> tuple[Any, Build]:
        return _kind_of(run(None, kinds, [None] * len(kinds)))(*kinds), build

    _register(function, define)
    return function
