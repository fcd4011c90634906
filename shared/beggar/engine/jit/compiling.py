"""How kernels are compiled."""

import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from filelock import FileLock
from numba.core import event, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher, cpu_target

from beggar.engine.jit.cache import cache_folder
from beggar.engine.jit.subroutines import Subroutine

log = logging.getLogger(__name__)
Function = TypeVar("Function", bound=Callable[..., Any])

_LONGEST_WAIT = 30  # seconds, as the other process may be suspended or starved

# Kernels allocate nothing, so they need no reference counting; they never divide by zero.
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _CheckedCache(NullCache):  # type: ignore[misc]
    """A kernel's code on disk: a file for each signature and processor, which starts with its SHA-256.

    numba's own cache runs a damaged file, and its index can lead one of two writers to the other's code.
    Here a file that is damaged, half written or written by two at once is only compiled again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._folder = function, cache_folder(Path(function.__code__.co_filename))

    def path(self, signature: Any) -> Path:
        processor = cpu_target.target_context.codegen().magic_tuple()
        versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        key = self._function.__code__.co_firstlineno, signature, processor, versions
        return (
            self._folder / f"{self._function.__name__}-{sha256(repr(key).encode()).hexdigest()[:16]}.kernel"
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(OSError):
            kept = self.path(signature).read_bytes()
            if sha256(kept[32:]).digest() == kept[:32]:
                return CompileResult._rebuild(context, *pickle.loads(kept[32:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # The source says neither what a closure holds nor where this process keeps a large array.
        if not self._function.__closure__ and not compiled.library.has_dynamic_globals:
            code = serialize.dumps(compiled._reduce())
            with suppress(OSError):  # with a full or read-only disk, it is compiled on every start
                self._folder.mkdir(parents=True, exist_ok=True)
                self.path(signature).write_bytes(sha256(code).digest() + code)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, None, _OPTIONS)
        inner = Subroutine(function, _OPTIONS)  # for other kernels to call
        self.get_call_template, self.get_overload = inner.get_call_template, inner.get_overload
        self._cache = _CheckedCache(function)

    def compile(self, signature: Any) -> Any:
        """If another process is compiling this kernel, wait and load what it makes."""
        path = self._cache.path(signature)
        with ExitStack() as held:
            with suppress(OSError, NotImplementedError):  # a time-out, or a file system with no locks
                if not path.exists():
                    held.enter_context(FileLock(path.with_suffix(".lock"), _LONGEST_WAIT))
            return super().compile(signature)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, or that is too large to inline at every call.

    Called from Python, it releases the GIL, and is cached between runs.
    """
    return cast(Function, _Kernel(function))


def inline(function: Function) -> Function:
    """Compile a part of a kernel. LLVM inlines it, which compiles far sooner than when numba does."""
    return cast(Function, Subroutine(function, _OPTIONS | {"forceinline": True}))


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once why the start is slow, however many kernels there are to compile."""

    has_announced = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("beggar.engine.")
        if ours and not self.has_announced:
            self.has_announced = True
            log.info("Compiling the engine for this processor. This takes some seconds, and is done once.")

    def on_end(self, ended: Any) -> None:
        """Every listener must have this method; there is nothing to say at the end."""


event.register("numba:compile", _Announcer())
