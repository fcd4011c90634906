"""The CUDA engine. It needs the `cuda` extra."""
