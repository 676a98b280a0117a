# Cython's shared memoryview code. It has no Python interface.
