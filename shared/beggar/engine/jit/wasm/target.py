"""Making numba write LLVM code for WebAssembly, in place of running it on this processor.

That lasts for the life of the process, and must begin before any kernel is imported.
"""

from functools import partial
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen
from numba.core.registry import cpu_target

from beggar.engine.jit import compiling
from beggar.engine.jit.subroutines import Subroutine

TRIPLE = "wasm32-unknown-unknown"
FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"
RELAXED_FEATURES = f"{FEATURES},+relaxed-simd"


def machine(features: str = FEATURES) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple(TRIPLE).create_target_machine(cpu="mvp", features=features, opt=3)


class _Library(codegen.CPUCodeLibrary):  # type: ignore[misc]
    """It only collects code. The whole module is optimised once, at the end."""

    def _optimize_functions(self, _module: Any) -> None: ...

    def _optimize_final_module(self) -> None: ...

    def _finalize_specific(self) -> None: ...

    def get_pointer_to_function(self, _name: str) -> int:
        return 0


class _Codegen(codegen.CPUCodegen):  # type: ignore[misc]
    _library_class = _Library

    def _init(self, _module: Any) -> None:
        self._tm, self._tm_features = machine(), FEATURES
        self._target_data = self._tm.target_data
        self._data_layout = str(self._target_data)

    def _create_empty_module(self, name: str) -> Any:
        module = super()._create_empty_module(name)
        module.triple = TRIPLE
        return module

    def _add_module(self, _module: Any) -> None: ...

    def set_env(self, _name: str, _environment: Any) -> None: ...


def enter() -> None:
    """From now on this process can compile kernels, but cannot run them."""
    cpu_target.target_context._internal_codegen = _Codegen("beggar.wasm")
    # Python calls none, numba's cache is for the host, and a copy in each caller would swell the module.
    compiling.kernel = partial(Subroutine, options=compiling._OPTIONS)
