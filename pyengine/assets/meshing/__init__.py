"""Makes and reshapes the arrays that a mesh holds."""
