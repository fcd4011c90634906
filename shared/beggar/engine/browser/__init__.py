"""The engine that a volunteer's browser runs: the same kernels, compiled to WebAssembly."""
