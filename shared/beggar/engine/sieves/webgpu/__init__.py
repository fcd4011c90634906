"""The WebGPU engine: one shader for every make of GPU."""
