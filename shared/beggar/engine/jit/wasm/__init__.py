"""Cross-compiling kernels to a WebAssembly module."""
