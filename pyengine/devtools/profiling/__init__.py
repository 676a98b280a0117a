"""Shows and reports where the time and the memory go."""
