"""A running game: its ticks and frames, scene changes, saves and recordings."""
