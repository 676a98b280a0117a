"""Bodies, and what happens when they meet."""
