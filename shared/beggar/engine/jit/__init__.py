"""Tools for writing and compiling kernels. They know nothing of cards."""
