"""First-person games on a 2D grid, drawn by the raycaster."""
