"""The compiler set-up and the small kernels that every other kernel may call."""
