"""Sound: what a game plays, on the way to the mixer in the core."""
