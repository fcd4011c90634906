"""The CUDA engine. Only `kernel`, `casts` and `gpu` need the `cuda` extra."""
